#pragma once

#include <tallygrind/report.hpp>

namespace tallygrind::detail {

/// The totals, the figures per iteration and the costliest functions.
std::string counts_text(const CallgrindStats& stats, int threads, const ReportOptions& options);

/// How wide a function's name may be in a table beside `others` columns' worth of figures.
inline std::size_t name_width(const ReportOptions& options, std::size_t others) {
  return options.width == 0 ? 120 : std::max<std::size_t>(options.width, others + 24) - others;
}

}  // namespace tallygrind::detail
