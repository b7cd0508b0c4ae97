#pragma once

#include <tallygrind/callgrind_stats.hpp>

#include "collector/child/failure.hpp"
#include "stats/profile/callgrind_reader.hpp"

namespace tallygrind::detail {

struct Ended;

/// Some of a run's costs, and the same in Callgrind's format if the job keeps its raw profile.
struct Recorded {
  ProfileFile file;
  std::string raw_profile{};
  /// As in `CallgrindStats`.
  std::optional<std::vector<CallgrindStats::Routine>> routines{};
  CallgrindStats::Chance chance{};
};

/// The counts of one run, and its raw profile if the job keeps that.
struct Repeat {
  CallgrindStats stats{};
  std::string raw_profile{};
  /// For a run that gives several benchmarks: its own name, unless it has the case's,
  std::optional<std::string> name{};
  /// and why it has no counts, if only it has none.
  std::optional<std::string> failure{};
};

/// Reads what a run has left. Both throw, with the cause, if that is missing or cut short.
class Profiles {
 public:
  virtual ~Profiles() = default;

  /// The region that the runtime ended with `label`.
  virtual Recorded region(std::string_view label) const = 0;
  /// The instructions of the warm-up before that region, less noise, if the engine can tell
  /// quickly.
  virtual std::optional<Cost> warm_up_cost(std::string_view /*label*/) const {
    return std::nullopt;
  }
  /// For a job that is followed: the sum of all its processes and threads, each counted once. Where
  /// that cannot be had, work is left out, never doubled, and the count is incomplete. Each name of
  /// a region gets a sum of its own.
  virtual std::vector<Repeat> processes(const Ended& ended) const = 0;
};

/// A job that has run under an engine, well or not.
struct Ended {
  const Job& job;
  Outcome outcome;
  ChildStatus status;
  Diagnosis diagnosis;
  /// How many processes it started.
  std::size_t children;
  const Profiles& profiles;
};

}  // namespace tallygrind::detail
