#pragma once

#include <tallygrind/report.hpp>

#include "stats/compare/pairs.hpp"

namespace tallygrind::detail {

/// A benchmark of a result or of a comparison, for the formats that draw its profile. That of a
/// result is both sides of its pair.
struct Subject {
  Pair pair;
  /// Null for a result.
  const BenchmarkDiff* diff = nullptr;
  DiffOptions view{};
  /// What the rows of `diff` are.
  DiffOptions view_of_rows{};
  bool is_gated = false;

  const Benchmark& latest() const { return pair.latest(); }
  bool is_compared() const { return diff != nullptr && !diff->events.empty(); }
  /// Self costs by function, inlined ones too, less noise and baseline. Unless it `is_compared`,
  /// both sides are the latest; nothing if that has no counts of the event.
  std::optional<Tally> functions() const;
};

std::vector<Subject> subjects_of(const Result& result, const ReportOptions& options);
/// Throws unless `comparison` was made of these two.
std::vector<Subject> subjects_of(const Comparison& comparison, const Result& before,
                                 const Result& after);

}  // namespace tallygrind::detail
