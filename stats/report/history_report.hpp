#pragma once

#include <tallygrind/report.hpp>

#include "stats/history/history.hpp"
#include "stats/report/document.hpp"

namespace tallygrind::detail {

/// The format is text, Markdown, HTML or JSON.
std::string history_report(const History& history, const ReportOptions& options);

/// The title, and the commits that it spans.
Document history_heading(const History& history);
/// What to know of a step beside its figures.
std::vector<std::string> step_notes(const History& history, const History::Series& series,
                                    const History::Step& step);
/// What to know of the causes of a commit's steps.
std::vector<std::string> pricing_notes(const History& history, std::uint32_t commit);

std::string history_page(const History& history);
std::string history_elements(const History& history);

}  // namespace tallygrind::detail
