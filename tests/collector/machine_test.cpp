#include "collector/system/machine.hpp"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <array>
#include <cerrno>
#include <future>

#include "collector/system/system_calls.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

/// For the calling thread alone.
bool refuse_personality() {
  std::array<sock_filter, 4> code{{{BPF_LD | BPF_W | BPF_ABS, 0, 0, 0},
                                   {BPF_JMP | BPF_JEQ, 0, 1, SYS_personality},
                                   {BPF_RET, 0, 0, SECCOMP_RET_ERRNO | EPERM},
                                   {BPF_RET, 0, 0, SECCOMP_RET_ALLOW}}};
  const sock_fprog filter{code.size(), code.data()};
  return ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

TEST_CASE("address randomisation is known even where personality() is refused") {
  const bool turns_off = GENERATE(false, true);
  const bool usually = detail::randomises_addresses();
  const auto [is_off, is_refused, randomises] =
      std::async(std::launch::async, [&] {
        return std::array{turns_off && ::personality(ADDR_NO_RANDOMIZE) != -1, refuse_personality(),
                          detail::randomises_addresses()};
      }).get();
  if (skip_if(!is_refused, "seccomp")) return;
  CHECK(randomises == (usually && !is_off));
}

TEST_CASE("a system call has its name from the system's headers") {
  CHECK(detail::describe_system_call(SYS_epoll_pwait) ==
        std::to_string(SYS_epoll_pwait) + " (epoll_pwait)");
  CHECK(detail::describe_system_call(9999) == "9999");
}

}  // namespace
}  // namespace tallygrind::test
