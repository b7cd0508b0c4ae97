#pragma once

#include <tallygrind/callgrind_stats.hpp>

#include "collector/callgrind/valgrind.hpp"
#include "collector/child/status.hpp"

namespace tallygrind::detail {

class Binaries;

/// A job that has run under Callgrind, well or not, and where it left its files.
struct Ended {
  const Job& job;
  const Valgrind& valgrind;
  const CallgrindOptions& options;
  Binaries& binaries;
  const Scratch& scratch;
  int process;
  Outcome outcome;
  ChildStatus status;
  /// How many processes it started.
  std::size_t children;
  /// Valgrind's, of the process.
  std::string log = valgrind_log(scratch, process);
  /// And of the loaded parent that it was forked from.
  std::string_view parent_log{};
};

/// The counts of one run, and Callgrind's own text if `keep_profile` asks for it.
struct Repeat {
  CallgrindStats stats{};
  std::string raw_profile{};
  /// For a run that gives several benchmarks: its own name, unless it has the case's,
  std::optional<std::string> name{};
  /// and why it has no counts, if only it has none.
  std::optional<std::string> failure{};
};

/// `file`, which was read from `dumps`, with the context that every count has.
Repeat as_repeat(const Ended& ended, ProfileFile file,
                 const std::vector<std::filesystem::path>& dumps);

/// For a count with threads. The limit is the size of their stacks, and so decides how many glibc
/// keeps for reuse. Pinning it would overflow the stacks of those who raised it for a reason.
void note_stack_limit(Info& info);

/// The region that the runtime marked as the statement's. Throws if the job did not finish.
Repeat read_statement(const Ended& ended);
/// The same for the loops of <tallygrind/loop.h>, of which the first is the baseline.
Repeat read_loops(const Ended& ended);

}  // namespace tallygrind::detail
