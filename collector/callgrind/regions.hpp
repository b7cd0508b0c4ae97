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

/// A child that has ended, and where Callgrind left its files.
struct EndedChild {
  const Scratch& scratch;
  int process;
  Outcome outcome;
  ChildStatus status;
  /// How many processes it started.
  std::size_t children;
};

/// Reads the baseline and the statement from the child's dumps. Throws if it did not finish.
Repeat read_regions(const Launch& launch, const Valgrind& valgrind, const CallgrindOptions& options,
                    const Order& order, const EndedChild& child);

/// The context that every count has.
Info describe(const ChildStatus& status, const ProfileFile& file);

/// Joins repeats into one result, with its advice, and keeps the profile if asked to.
CallgrindStats conclude(std::vector<Repeat> repeats, const CallgrindOptions& options);

}  // namespace tallygrind::detail
