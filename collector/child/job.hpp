#pragma once

#include <tallygrind/options.hpp>

#include "collector/protocol.hpp"
#include "collector/system/process.hpp"

namespace tallygrind::detail {

class ChildStatus;

/// Keys and values, as the collector and the runtime pass them to each other.
using Records = std::vector<std::pair<std::string, std::string>>;

/// How a program without the runtime is counted, with all the processes that it starts.
struct Following {
  /// Only between the markers of its own.
  bool regions = false;
  /// Each thread gets a total of its own.
  bool parts_threads = true;
  bool operator==(const Following&) const = default;
};

/// What an engine is to record, besides instructions. It is
/// fixed when a process starts, so jobs that share a loaded program agree on it.
struct Recording {
  CountingEngine engine = CountingEngine::callgrind;
  bool memory = false;
  bool caches = false;
  bool branches = false;
  /// The model of cycles runs, which simulates both of those itself.
  bool cycles = false;
  Reader reader = Reader::native;
  /// Globs for the functions that have a cost for each chain of callers.
  std::vector<std::string> by_callers{};
  /// Globs for the functions that read a clock or draw randomness to no effect on a count, as
  /// glibc's does that names a temporary file.
  std::vector<std::string> steady{"*_tempname*"};
  /// Without it, the runtime marks what counts, and no child process does.
  std::optional<Following> following{};
  bool operator==(const Recording&) const = default;
};

/// How the record of one job is read.
struct Reading {
  std::vector<std::string> noise{};
  bool keeps_raw_profile = false;
  /// Undoes `Recording::by_callers`, for a job that has it only to share a loaded program.
  bool merges_callers = false;
  /// The variables by which the user has tuned the allocator or the C library.
  std::string tuning{};
};

/// One case, prepared by its workload: all that a process needs to measure it.
struct Job {
  std::filesystem::path program{};
  std::vector<std::string> arguments{};
  /// The first argument is the path of a library, which the program opens.
  bool opens_library = false;
  /// If copies stand in for some of its files, this precedes their true paths.
  std::string mirror{};
  /// The program is ours, made for this measurement, and so no part of the result's provenance.
  bool is_generated = false;
  /// The user's code that is in no file, by the names that the compiler was given for it.
  std::map<std::string, std::string> source_texts{};
  /// The bytes of our runtime as a library, for a program that was not linked with it.
  std::optional<std::string_view> preload{};
  /// Searched before the caller's LD_LIBRARY_PATH.
  std::vector<std::string> library_folders{};
  /// The user's own come before these.
  Environment variables{};
  /// For OpenMP and BLAS.
  int threads = 1;
  std::filesystem::path input = "/dev/null";

  /// What the runtime is told.
  protocol::Plan plan{};
  /// For a harness of the program's own: where to take it over, which is the same for all the cases
  /// of a load, and which case to run then.
  Records hooks{};
  Records choice{};
  /// A loaded program moves on as it serves such jobs, and so can serve them only once, in order.
  bool uses_up_load = false;
  /// Sees first what the runtime has reported, and throws if it knows why the job failed.
  std::function<void(const ChildStatus&)> check_status{};
  /// For `Error::options` of a failure that the runtime reports.
  std::vector<std::string> options_at_fault{};

  Recording recording{};
  Reading reading{};
};

/// `text` with the paths of the user's files in place of those of their copies.
std::string as_given(const Job& job, std::string_view text);

}  // namespace tallygrind::detail
