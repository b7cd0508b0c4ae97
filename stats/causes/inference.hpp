#pragma once

#include <tallygrind/comparison.hpp>

#include "stats/causes/bundles.hpp"
#include "stats/causes/trail.hpp"
#include "stats/compare/pairs.hpp"

namespace tallygrind::detail {

/// Edits that belong together, and what they cost.
struct Priced {
  Bundle edits{};
  /// The one of them that is quoted.
  Suspect shown{};
  /// Per iteration, for each of the comparison's benchmarks.
  std::vector<double> prices{};
  bool is_proven = false;
};

/// Whether its judged count has moved by enough to ask why.
bool has_moved_count(const BenchmarkDiff& diff);
/// Whether an amount is more than a trifle of that change.
bool matters_to(const BenchmarkDiff& diff, double amount);

/// For each benchmark, the profiles that explain it if its count has moved.
using MovedSides = std::vector<std::optional<Sides>>;
MovedSides sides_that_moved(const Comparison& comparison, const std::vector<Pair>& pairs);

/// Links the cost that has changed in each benchmark to the edits that it depends on. The costliest
/// come first.
std::vector<Priced> infer_causes(const Comparison& comparison, const MovedSides& moved,
                                 Sources& sources);

/// Gives `comparison` its `causes`, and each benchmark what they leave unexplained.
void state_causes(Comparison& comparison, std::vector<Priced> causes, const Patch& patch);

}  // namespace tallygrind::detail
