#pragma once

#include <tallygrind/report.hpp>

namespace tallygrind::detail {

/// Leaves out warnings, which the command sends to standard error.
std::string result_text(const Result& result, const ReportOptions& options);

}  // namespace tallygrind::detail
