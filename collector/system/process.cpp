#include "collector/system/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <array>
#include <chrono>
#include <csignal>
#include <utility>

#include "collector/system/interrupt.hpp"
#include "collector/system/keeper.hpp"
#include "collector/system/spawn.hpp"
#include "stats/io/descriptor.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

constexpr std::size_t log_edge = std::size_t{16} << 10U;

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw Error("cannot make a pipe: " + errno_text());
  ::fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

/// Reads once. Closes the pipe at its end, so that it is polled no more.
std::string read_some(Descriptor& pipe) {
  if (!pipe) return {};
  std::string bytes(std::size_t{64} << 10U, '\0');
  const ssize_t size = ::read(pipe.get(), bytes.data(), bytes.size());
  if (size == 0) pipe = Descriptor();
  bytes.resize(size > 0 ? static_cast<std::size_t>(size) : 0);
  return bytes;
}

}  // namespace

struct Process::State {
  Command command;
  /// Our own child, and the one that runs the command. They differ if there is a keeper.
  pid_t id = 0;
  pid_t worker = 0;
  Descriptor keeper_report{};
  bool reaped = false;
  Descriptor exit_signal{};
  Descriptor output{};
  Descriptor log{};
  std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
  Outcome outcome{};

  bool read_output() {
    const std::string bytes = read_some(output);
    outcome.output += bytes;
    return !bytes.empty();
  }

  bool read_log() {
    const std::string bytes = read_some(log);
    if (command.on_log && !bytes.empty()) command.on_log(bytes);
    outcome.log += bytes;
    if (outcome.log.size() > 4 * log_edge) {
      outcome.log.replace(log_edge, outcome.log.size() - 2 * log_edge, "\n[...]\n");
    }
    return !bytes.empty();
  }

  /// Leaves the child unreaped: until it is, no other group can get its id.
  bool has_ended() const {
    siginfo_t info{};
    return ::waitid(P_PID, static_cast<id_t>(id), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
  }

  void kill_and_reap() {
    if (std::exchange(reaped, true)) return;
    if (command.stop_gently) ::kill(-id, SIGTERM);
    for (int waits = 0; command.stop_gently && waits < 300 && !has_ended(); ++waits) {
      ::usleep(10'000);
    }
    ::kill(-id, command.has_keeper ? SIGTERM : SIGKILL);
    int status = 0;
    pid_t waited = 0;
    while ((waited = ::waitpid(id, &status, 0)) < 0 && errno == EINTR) {
    }
    if (KeeperReport report;
        keeper_report && ::read(keeper_report.get(), &report, sizeof report) == sizeof report) {
      status = report.wait_status;
      outcome.left_running = static_cast<std::size_t>(report.left_running);
      waited = worker;
    }
    if (waited < 0) {
      outcome.exit_status = -1;  // SIGCHLD is ignored, so the kernel dropped the status.
    } else if (WIFSIGNALED(status)) {
      outcome.signal = WTERMSIG(status);
    } else {
      outcome.exit_status = WEXITSTATUS(status);
    }
  }
};

Process::Process(Command command) : state_(std::make_unique<State>(State{std::move(command)})) {
  throw_if_interrupted();
  const Command& started = state_->command;
  state_->outcome.timeout_s = started.timeout_s;
  const Descriptor input(::open(started.input.c_str(), O_RDONLY | O_CLOEXEC));
  if (!input) throw Error(fmt::format("cannot read {}: {}", started.input.string(), errno_text()));
  Pipe log = make_pipe();
  Pipe output = started.capture_output ? make_pipe() : Pipe();
  Pipe report = started.has_keeper ? make_pipe() : Pipe();
  state_->id = state_->worker =
      spawn(started, input.get(), (output.writer ? output : log).writer.get(), log.writer.get(),
            report.writer.get());
  if (started.has_keeper) {
    report.writer = Descriptor();
    pollfd announced{report.reader.get(), POLLIN, 0};
    while (::poll(&announced, 1, -1) < 0 && errno == EINTR) {
    }
    if (::read(report.reader.get(), &state_->worker, sizeof(pid_t)) != sizeof(pid_t)) {
      state_->kill_and_reap();
      throw Error("cannot start a process; there may be too many.");
    }
    state_->keeper_report = std::move(report.reader);
  }
  state_->log = std::move(log.reader);
  state_->output = std::move(output.reader);
#ifdef SYS_pidfd_open
  state_->exit_signal = Descriptor(static_cast<int>(::syscall(SYS_pidfd_open, state_->id, 0)));
#endif
}

Process::~Process() { state_->kill_and_reap(); }

int Process::id() const { return state_->worker; }

bool Process::has_ended() const { return state_->reaped || state_->has_ended(); }

bool Process::wait_until_readable(int descriptor, const std::function<void()>& on_tick) {
  State& state = *state_;
  while (!state.reaped) {
    throw_if_interrupted();
    if (on_tick) on_tick();
    std::array<pollfd, 4> watched{{{descriptor, POLLIN, 0},
                                   {state.log.get(), POLLIN, 0},
                                   {state.output.get(), POLLIN, 0},
                                   {state.exit_signal.get(), POLLIN, 0}}};
    ::poll(watched.data(), watched.size(), state.exit_signal ? 50 : 5);
    if (watched[1].revents != 0) state.read_log();
    if (watched[2].revents != 0) state.read_output();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - state.started;
    const bool out_of_time =
        state.command.timeout_s > 0 && elapsed.count() > state.command.timeout_s;
    if (watched[0].revents != 0 && !out_of_time) return true;
    const bool ended = state.has_ended();
    state.outcome.timed_out = out_of_time && !ended;
    if (state.outcome.timed_out && state.command.on_timeout) {
      state.outcome.whereabouts = state.command.on_timeout(state.worker);
    }
    if (ended || out_of_time) state.kill_and_reap();
  }
  return false;
}

Outcome Process::wait() {
  wait_until_readable(-1);
  // Bounded, since a descendant that left the group may go on writing.
  for (int reads = 0; reads < 64 && (state_->read_log() || state_->read_output()); ++reads) {
  }
  return state_->outcome;
}

Environment caller_environment() {
  Environment environment;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals != std::string_view::npos) {
      environment.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  return environment;
}

std::filesystem::path find_program(const std::string& name) {
  const auto runnable = [](const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) && ::access(path.c_str(), X_OK) == 0;
  };
  if (contains(name, "/")) return runnable(name) ? std::filesystem::absolute(name) : "";
  const char* const search = std::getenv("PATH");
  for (const std::filesystem::path folder :
       split(search != nullptr ? search : "/usr/local/bin:/usr/bin:/bin", ":")) {
    if (runnable(folder / name)) return std::filesystem::absolute(folder / name);
  }
  return {};
}

}  // namespace tallygrind::detail
