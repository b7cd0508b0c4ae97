#pragma once

#include <array>
#include <tallygrind/callgrind_stats.hpp>

namespace tallygrind::detail {

inline constexpr std::string_view modelled_cycles_event = "Cycles";

/// One of the events that it is the sum of.
struct CycleCause {
  std::string_view event;
  /// The events that count what it prices, separated by spaces, and the words for those.
  std::string_view counted;
  std::string_view words;
  /// What a line waits on, and what its author can do.
  std::string_view name;
  std::string_view advice;
};

/// In the model's order.
inline constexpr std::array<CycleCause, 6> cycle_causes{
    {{"CyclesIssue", "CyclesIssue", "cycles of issuing", "work",
      "The core is busy. Run fewer instructions, or cheaper ones."},
     {"CyclesChain", "CyclesChain", "cycles of dependency chains", "chain",
      "Each step needs the result of the one before. Shorten the chain, or run several side by "
      "side."},
     {"CyclesMiss", "CyclesMiss", "cycles of cache misses", "miss",
      "The data or the code is not in the first cache. Make it smaller, or go through it in "
      "order."},
     {"CyclesBranch", "Bcm Bim", "mispredictions", "branch",
      "The core guesses wrongly where a branch goes. Compute without it, or group like cases."},
     {"CyclesLock", "CyclesLock", "cycles of locks and fences", "lock",
      "Atomic instructions and fences are slow. Take the lock less often."},
     {"CyclesSystem", "sysCount", "system calls", "kernel",
      "Entering the kernel is slow. Do more in each system call."}}};

/// The core runs the loop around a statement beside it, and so the statement can hide what the
/// empty loop waits for. This lowers the baseline's cycles of each cause to at most the
/// statement's.
void keep_cycles_positive(CallgrindStats& stats);

}  // namespace tallygrind::detail
