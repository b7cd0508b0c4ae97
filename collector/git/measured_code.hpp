#pragma once

#include <ctime>
#include <tallygrind/result.hpp>

#include "collector/git/worktree.hpp"

namespace tallygrind::detail {

/// By the clock that file systems stamp files with.
struct BuildTimes {
  /// When the first revision's build began, and this one's.
  timespec first_start{};
  timespec start{};
  timespec end{};
};

/// Throws if the files that were loaded show that `result` is not of the revision in `tree`. Gives
/// warnings for those that only may not be.
std::vector<std::string> check_measured_code(const Result& result, const Worktree& tree,
                                             const BuildTimes& build);

}  // namespace tallygrind::detail
