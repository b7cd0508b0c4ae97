#pragma once

#include <tallygrind/callgrind_stats.hpp>

#include "collector/callgrind/valgrind.hpp"
#include "collector/child/job.hpp"

namespace tallygrind::detail {

/// The counts of one process, and Callgrind's own text if `keep_profile` asks for it.
struct Repeat {
  CallgrindStats stats;
  std::string raw_profile{};
};

/// Reads the baseline and the statement from the dumps of a child that has finished.
Repeat read_regions(const Valgrind& valgrind, const CallgrindOptions& options,
                    const Scratch& scratch, int process, const ChildStatus& status);

/// Adds the warning that `children` processes were not counted, if there were any.
void warn_of_children(CallgrindStats& stats, std::size_t children);

/// Joins repeats into one result, with its advice, and keeps the profile if asked to.
CallgrindStats conclude(std::vector<Repeat> repeats, const CallgrindOptions& options);

}  // namespace tallygrind::detail
