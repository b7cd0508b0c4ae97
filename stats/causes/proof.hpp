#pragma once

#include "stats/causes/inference.hpp"

namespace tallygrind::detail {

/// Builds and counts the old side with only these edits. Gives the judged change of each benchmark,
/// or nothing if that does not build or run.
using Trial =
    std::function<std::optional<std::vector<double>>(const std::set<std::uint32_t>& edits)>;

struct Proof {
  /// Those that are not proven were inferred, and lie among edits that were not tried apart.
  std::vector<Priced> causes{};
  int builds = 0;
  bool is_complete = true;
};

/// Finds the edits that carry the changes of a comparison, with at most `budget` trials.
///
/// The bundles are put in a row, with the inferred causes first. A cause is where the count moves
/// from one start of that row to the next longer, and is found by halves.
Proof prove(const Comparison& comparison, const Patch& patch, const std::vector<Priced>& inferred,
            const Trial& trial, int budget);

}  // namespace tallygrind::detail
