#pragma once

#include <memory>
#include <tallygrind/gate.hpp>

#include "stats/compare/renames.hpp"
#include "stats/compare/tally.hpp"

namespace tallygrind::detail {

/// The same benchmark in two results. One of the two may be null.
struct Pair {
  const Benchmark* before = nullptr;
  const Benchmark* after = nullptr;
  /// Stands in for the counts of both where they had to be made comparable.
  std::shared_ptr<const BothSides<CallgrindStats>> adjusted{};
  bool has_new_versions = false;
  /// Functions that the old side has by other names.
  Renames refactored{};

  const Benchmark& latest() const { return after != nullptr ? *after : *before; }
  const std::string& name() const { return latest().info.name; }
  /// Whether both sides have figures.
  bool is_measured() const;
  bool is_counted() const { return is_measured() && before->counts && after->counts; }
  /// Only if `is_counted`.
  Sides sides() const;
  /// That of both sides, and `more`.
  std::vector<std::string> noise(const std::vector<std::string>& more) const;
};

/// In the order of `after`, and then those that only `before` has.
std::vector<Pair> pair_up(const Result& before, const Result& after, const Renames& renamed = {});

/// Compares each pair, in order, leaving out what its entry of `rules` does. Many are compared side
/// by side.
void add_diffs(Comparison& comparison, const std::vector<Pair>& pairs,
               const std::vector<Rule>& rules);

Comparison diff_without_causes(const Result& before, const Result& after,
                               const DiffOptions& options);

/// Throws if the options ask for a view that cannot be had.
void check_view(const std::vector<Pair>& pairs, const DiffOptions& options);

/// A warning for each of the noise `patterns` that matches no function of any pair.
void warn_of_unused_noise(Comparison& comparison, const std::vector<Pair>& pairs,
                          const std::vector<std::string>& patterns);

/// Whether the repeats agreed on every function outside `noise`.
bool is_stable(const CallgrindStats& stats, const std::vector<std::string>& noise);

/// Why the figures of the two sides are not of one kind; empty if they are.
std::string scope_mismatch(const Sides& sides);

/// How far apart the repeats of both sides were, per iteration and outside `noise`.
double spread_of(const Sides& sides, const std::vector<std::string>& noise);

/// How much of a change may be mere chance. That is the spread, or more where the counted code is
/// known to depend on chance, since a few repeats do not show how far it can stray.
double doubt_of(const Sides& sides, const std::vector<std::string>& noise);

Summary summarise(const Benchmark& benchmark);

}  // namespace tallygrind::detail
