#pragma once

#include <tallygrind/report.hpp>

namespace tallygrind::detail {

struct LabelledResult {
  std::string label;
  Result result;
};

/// A row for each benchmark and a column for each result, with ratios to the first and their
/// geometric mean. The format is text, Markdown, HTML, CSV or JSON.
std::string side_by_side(const std::vector<LabelledResult>& columns, const ReportOptions& options);

}  // namespace tallygrind::detail
