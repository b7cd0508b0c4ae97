#include "collector/system/spawn.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <algorithm>
#include <csignal>
#include <tallygrind/error.hpp>

#include "collector/system/keeper.hpp"

#if __has_include(<boost/process/v1/child.hpp>)
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/exe.hpp>
#include <boost/process/v1/extend.hpp>
namespace bp = boost::process::v1;
#else
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
namespace bp = boost::process;
#endif

namespace tallygrind::detail {
namespace {

void close_other_descriptors_on_exec() {
#ifdef SYS_close_range
  constexpr unsigned close_on_exec = 4;  // CLOSE_RANGE_CLOEXEC, since Linux 5.11.
  if (::syscall(SYS_close_range, 3U, ~0U, close_on_exec) == 0) return;
#endif
  for (int descriptor = 3; descriptor < 4096; ++descriptor) {
    ::fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  }
}

void reset_signals() {
  sigset_t none;
  sigemptyset(&none);
  ::pthread_sigmask(SIG_SETMASK, &none, nullptr);
  for (int signal = 1; signal < NSIG; ++signal) static_cast<void>(std::signal(signal, SIG_DFL));
}

/// Out of reach of the terminal's signals, but not able to outlive `parent`.
void detach_from(pid_t parent) {
  ::setsid();
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) ::_exit(127);
  reset_signals();
}

void lower_soft_limit(int resource, rlim_t value) {
  rlimit limit{};
  ::getrlimit(resource, &limit);
  limit.rlim_cur = std::min(value, limit.rlim_cur);
  ::setrlimit(resource, &limit);
}

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

int spawn(const Command& command, int input, int output, int errors, int keeper_report) {
  std::vector<std::string> words = command.arguments;
  std::vector<std::string> variables;
  for (const auto& [name, value] : command.environment) {
    variables.emplace_back(name).append("=").append(value);
  }
  std::vector<char*> argv = null_terminated(words);
  std::vector<char*> envp = null_terminated(variables);
  const pid_t parent = ::getpid();

  // Runs between fork and exec, where only async-signal-safe calls may be made.
  const auto prepare_child = [&](auto& executor) {
    // Boost's own argument builder drops or rewrites some words, such as empty and quoted ones.
    executor.cmd_line = argv.data();
    executor.env = envp.data();
    detach_from(parent);
    if (command.has_keeper) {
      const pid_t keeper = ::getpid();
      become_keeper(keeper_report);
      detach_from(keeper);
    }
    lower_soft_limit(RLIMIT_CORE, 0);
    if (command.most_open_files) lower_soft_limit(RLIMIT_NOFILE, *command.most_open_files);
    ::dup2(input, STDIN_FILENO);
    ::dup2(output, STDOUT_FILENO);
    ::dup2(errors, STDERR_FILENO);
    close_other_descriptors_on_exec();
    if (command.shared_descriptor >= 0) ::fcntl(command.shared_descriptor, F_SETFD, 0);
    if (!command.folder.empty() && ::chdir(command.folder.c_str()) != 0) ::_exit(127);
  };

  try {
    bp::child child(bp::exe = words.at(0), bp::extend::on_exec_setup = prepare_child);
    child.detach();
    return child.id();
  } catch (const std::system_error& error) {
    throw Error("cannot start " + words.at(0) + ": " + error.code().message());
  }
}

}  // namespace tallygrind::detail
