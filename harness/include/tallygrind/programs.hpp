#pragma once

#include <memory>
#include <tallygrind/error.hpp>
#include <tallygrind/options.hpp>
#include <tallygrind/result.hpp>

namespace tallygrind {

struct Selection {
  /// Globs. A case is selected if any filter and no exclusion matches, and it has all the `tags`.
  std::vector<std::string> filters{};
  std::vector<std::string> exclusions{};
  std::vector<std::string> tags{};
  std::optional<Shard> shard{};
};

struct RunOptions {
  bool counts = true;
  bool times = false;
  /// Overrides each case's own. `counting.number` is not used.
  std::optional<std::int64_t> number{};
  CallgrindOptions counting{};
  BlockedOptions timing{};
  /// How many cases are counted at once.
  int jobs = 1;
  /// Loads a program once for each repeat, and forks it for each case.
  bool fork = true;
};

/// The cases of suites, Google Benchmark programs, Catch2 programs and pytest-benchmark tests. The
/// program that was counted last stays loaded, so counting more of its cases is quick. Make a new
/// object after a rebuild.
class BenchmarkPrograms {
 public:
  /// Each program gets the `arguments`. Folders and Python files go to the pytest of `python`, an
  /// interpreter or a virtual environment. `skips_absent` is for an older commit: a program or a
  /// case that is not there is then no error, and the result may be empty.
  explicit BenchmarkPrograms(const std::vector<std::string>& programs, Conditions conditions = {},
                             const std::vector<std::string>& arguments = {},
                             const std::string& python = {}, bool skips_absent = false);

  /// Both throw if a filter, exclusion or tag matches no case, or if two selected cases have one
  /// name.
  std::vector<Info> list(Selection selection = {}) const;
  /// A case that fails does so alone. Not for two threads at once.
  Result run(Selection selection = {}, const RunOptions& options = {});

 private:
  struct State;
  std::shared_ptr<State> state_;
};

struct CommandOptions {
  /// The program, which is looked up on PATH, and its arguments.
  std::vector<std::string> command{};
  std::string name{};
  std::filesystem::path input = "/dev/null";
  int expect_exit = 0;
  /// Counts only between the markers of <tallygrind/markers.h>; by default if the program has any.
  std::optional<bool> regions{};
  /// One total for each process, not for each thread. Then none is lost to a fork or an exec.
  bool merge_threads = false;
};

/// Counts any program from start to end, with its threads and its children. Each name of a
/// marked region is a benchmark, and one whose markers do not pair up has failed.
Result count_command(const CommandOptions& command, const CallgrindOptions& counting = {},
                     const Conditions& conditions = {});

}  // namespace tallygrind
