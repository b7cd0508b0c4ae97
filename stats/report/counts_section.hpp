#pragma once

#include "stats/report/formats.hpp"

namespace tallygrind::detail {

/// The totals, the figures per iteration and the costliest functions.
void add_counts(Document& document, const CallgrindStats& stats, const Info& info,
                const ReportOptions& options);

}  // namespace tallygrind::detail
