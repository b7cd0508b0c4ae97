#include "collector/system/keeper.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <csignal>

// Only async-signal-safe calls may be made here: the process was forked from one with threads.
namespace tallygrind::detail {
namespace {

void keep_only_as_output(int descriptor) {
  ::dup2(descriptor, STDOUT_FILENO);
  ::close(STDIN_FILENO);
#ifdef SYS_close_range
  if (::syscall(SYS_close_range, 2U, ~0U, 0U) == 0) return;
#endif
  for (int other = 2; other < 4096; ++other) ::close(other);
}

/// Reaps any others that have ended. The child stays, so that no other group can get its id.
bool has_ended(pid_t child) {
  while (true) {
    siginfo_t ended{};
    ::waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT);
    if (ended.si_pid == 0 || ended.si_pid == child) return ended.si_pid != 0;
    ::waitpid(ended.si_pid, nullptr, 0);
  }
}

struct Children {
  int all = 0;
  int alive = 0;
};

/// Their own children are then ours.
Children kill_children(pid_t spared) {
  std::array<char, 4096> list{};
  const int file = ::open("/proc/thread-self/children", O_RDONLY);
  const char* const end =
      list.data() + std::max<ssize_t>(::read(file, list.data(), list.size()), 0);
  ::close(file);
  Children found;
  for (const char* at = list.data(); at < end; ++at) {
    pid_t id = 0;
    at = std::from_chars(at, end, id).ptr;
    if (at == end || id <= 0 || id == spared) continue;
    if (::kill(id, SIGKILL) != 0) continue;
    int status = 0;
    ::waitpid(id, &status, 0);
    ++found.all;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) ++found.alive;
  }
  return found;
}

}  // namespace

void become_keeper(int report_descriptor) {
  sigset_t all;
  sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, nullptr);
  ::prctl(PR_SET_PDEATHSIG, SIGTERM);
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t child = ::fork();
  if (child == 0) return;
  if (child < 0) ::_exit(127);
  ::prctl(PR_SET_NAME, "keeper");  // To survive a `killall tallygrind`.
  keep_only_as_output(report_descriptor);
  const bool is_heard = ::write(STDOUT_FILENO, &child, sizeof child) == sizeof child;

  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGCHLD);
  sigaddset(&awaited, SIGTERM);
  while (is_heard && !has_ended(child) && ::sigwaitinfo(&awaited, nullptr) != SIGTERM) {
  }
  ::kill(child, SIGKILL);
  KeeperReport report{.left_running = kill_children(child).alive};
  ::kill(-child, SIGKILL);
  ::waitpid(child, &report.wait_status, 0);
  while (kill_children(0).all != 0) {
  }
  ::_exit(::write(STDOUT_FILENO, &report, sizeof report) == sizeof report ? 0 : 1);
}

}  // namespace tallygrind::detail
