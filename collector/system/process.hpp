#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tallygrind::detail {

using Environment = std::map<std::string, std::string>;
Environment caller_environment();

struct Command {
  /// The program's path, then its arguments. No shell is involved.
  std::vector<std::string> arguments{};
  Environment environment = caller_environment();
  std::filesystem::path folder{};
  std::filesystem::path input = "/dev/null";
  /// A descriptor that stays open in the child. All others above 2 are closed.
  int shared_descriptor = -1;
  /// 0 for no limit.
  double timeout_s = 0;
  /// Keeps standard output whole and apart, instead of in `Outcome::log`.
  bool capture_output = false;
  /// If it must be stopped, it first gets SIGTERM and a few seconds to clean up.
  bool stop_gently = false;
  /// No descendant outlives it, or us; see keeper.hpp.
  bool has_keeper = false;
  std::optional<std::size_t> most_open_files{};
  std::function<void(std::string_view)> on_log{};
  /// Given its id before it is killed. The answer is `Outcome::whereabouts`.
  std::function<std::string(int)> on_timeout{};
};

struct Outcome {
  int exit_status = 0;
  int signal = 0;
  bool timed_out = false;
  /// The limit that it ran under.
  double timeout_s = 0;
  std::string output{};
  /// The start and the end of what was printed; a long middle is cut.
  std::string log{};
  /// Where its threads were when it timed out.
  std::string whereabouts{};
  /// With a keeper: the descendants that outlived it, and were killed.
  std::size_t left_running = 0;

  bool succeeded() const { return exit_status == 0 && signal == 0 && !timed_out; }
};

/// A child in a process group of its own, which is killed whole when the child ends, runs out of
/// time or this object is destroyed. It leaves no core file, and dies with the starting thread.
class Process {
 public:
  explicit Process(Command command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  int id() const;
  bool has_ended() const;
  /// True once `descriptor` can be read; false if the child ends or times out first. `on_tick` runs
  /// several times a second meanwhile.
  bool wait_until_readable(int descriptor, const std::function<void()>& on_tick = {});
  /// Both waits throw `Interrupted` after Ctrl-C.
  Outcome wait();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

inline Outcome run(Command command) { return Process(std::move(command)).wait(); }

/// Looks `name` up on PATH, unless it has a slash. Absolute, or empty if there is no such program.
std::filesystem::path find_program(const std::string& name);

}  // namespace tallygrind::detail
