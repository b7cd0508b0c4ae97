#pragma once

#include "stats/report/formats.hpp"

/// The static figures of device code.
namespace tallygrind::detail {

/// One row for each.
Table kernels_overview(const std::vector<const Benchmark*>& kernels);
/// Its resources, the widths of its loads and stores, and its commonest opcodes.
void add_kernel(Document& document, const CallgrindStats& kernel, const ReportOptions& options);

}  // namespace tallygrind::detail
