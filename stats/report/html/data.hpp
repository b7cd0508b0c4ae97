#pragma once

#include "stats/report/formats.hpp"
#include "stats/report/sweeps.hpp"

namespace tallygrind::detail {

/// The elements of JSON that the page's script reads. Figures are per iteration, as old and new.
std::string data_elements(const Document& top, const Comparison& comparison,
                          const std::vector<Subject>& subjects, const std::vector<Sweep>& sweeps,
                          const ReportOptions& options);

}  // namespace tallygrind::detail
