#include "collector/runtime/server.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <utility>

#include "collector/runtime/job.hpp"
#include "collector/runtime/other_threads.hpp"

namespace tallygrind::runtime {
namespace {

void send(const protocol::Reply& reply) {
  if (::write(plan().channel, &reply, sizeof reply) != sizeof reply) leave(1);
}

protocol::Reply reap_any_child() {
  siginfo_t ended{};
  if (::waitid(P_ALL, 0, &ended, WEXITED | WNOWAIT) != 0) {
    fail("the program's start-up keeps it from waiting for children; count it without forking");
  }
  ::kill(-ended.si_pid, SIGKILL);  // Whatever the case left running.
  protocol::Reply reply{ended.si_pid};
  ::waitpid(ended.si_pid, &reply.wait_status, 0);
  return reply;
}

}  // namespace

// Nothing here allocates, so the heap that a child inherits does not depend on those before it.
bool serve_if_asked(bool (*can_start)(int job)) {
  if (plan().mode != protocol::Mode::serve) return true;
  static std::int32_t request = 0;
  static bool is_put_off = false;
  // A child has none of its parent's threads. A CUDA context always comes with some.
  if (!is_put_off) send({has_other_threads() ? -1 : 0});
  fflush_unlocked(stdout);
  while (std::exchange(is_put_off, false) ||
         ::read(plan().channel, &request, sizeof request) == sizeof request) {
    if (request == protocol::wait_request) {
      send(reap_any_child());
      continue;
    }
    is_put_off = can_start != nullptr && !can_start(request);
    if (is_put_off) return false;
    const pid_t child = ::fork();
    if (child < 0) fail("cannot fork; try a lower -j");
    ::setpgid(child, 0);
    if (child == 0) {
      ::prctl(PR_SET_PDEATHSIG, SIGKILL);
      ::close(plan().channel);
      enter_subjob(request);
      return true;
    }
    send({child});
  }
  leave(0);
}

}  // namespace tallygrind::runtime
