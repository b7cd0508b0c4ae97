#pragma once

#include "stats/compare/tally.hpp"

namespace tallygrind::detail {

struct Frame {
  /// Of the tally; `no_index` for the sum of calls that are too small to list.
  std::uint32_t entry = 0;
  std::uint32_t depth = 0;
  BothSides<double> self{};
};

inline constexpr std::string_view smaller_calls = "(smaller calls)";

/// Its name; for code without one, with the object.
std::string frame_label(const Tally::Entry& entry);

/// The call graph as a tree, each frame before its callees, whose self costs add up to the tally's.
///
/// Callgrind keeps who calls whom, but no whole stacks. So a function's cost is shared among the
/// paths to it in proportion to what each call cost, and recursion is drawn once. Calls under the
/// `smallest` fraction of the whole are summed.
std::vector<Frame> flame_frames(const Tally& tally, double smallest);

}  // namespace tallygrind::detail
