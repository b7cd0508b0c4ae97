#pragma once

#include <set>
#include <tallygrind/comparison.hpp>

#include "stats/report/document.hpp"

namespace tallygrind::detail {

/// How many of each thing the start of a report may show.
struct Room {
  std::size_t causes = SIZE_MAX;
  /// Of each side of a cause.
  std::size_t quoted_lines = 10;
  std::size_t findings = SIZE_MAX;
  /// Of the findings, those that the causes have told of.
  std::size_t explained = SIZE_MAX;
  std::size_t notes = SIZE_MAX;
  std::size_t accepting_lines = SIZE_MAX;
  /// Of a table of the benchmarks that have moved, where there is no gate.
  std::size_t rows = 0;
  /// The tables of each benchmark follow, and have the notes that are its own.
  bool has_tables = false;
};

/// What a comparison's report starts with: the verdict, the causes, what fails, and what would
/// accept that.
struct Answer {
  Document document{};
  /// The notes that it has, and after a benchmark's name the blame.
  std::set<std::string> said{};
  bool is_whole = true;
};

Answer answer_of(const Comparison& comparison, const Room& room, const std::string& source_url);
/// For a page, which draws those itself.
Document answer_without_causes(const Comparison& comparison);

/// Those with something to tell: first those that fail, then by the size of their change.
std::vector<const BenchmarkDiff*> notable_first(const Comparison& comparison);
/// A row for each.
Table summary_table(const std::vector<const BenchmarkDiff*>& diffs, bool is_gated);

}  // namespace tallygrind::detail
