// What child/tallygrind_runtime.py calls, beyond the loop of <tallygrind/loop.h>.
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/callgrind.h>

#include <cstdint>

#include "collector/runtime/blocks.hpp"
#include "collector/runtime/hooking/directions.hpp"
#include "collector/runtime/job.hpp"
#include "collector/runtime/other_threads.hpp"
#include "collector/runtime/pinning.hpp"

using namespace tallygrind;
using namespace tallygrind::runtime;

namespace {

Directions choice;

/// Pools such as OpenBLAS's end their threads at a fork, and start them again when there is work.
void end_idle_threads() {
  if (!protocol::is_under_valgrind(plan().mode) || !has_other_threads()) return;
  const pid_t child = ::fork();
  if (child == 0) ::_exit(0);
  if (child > 0 && ::waitpid(child, nullptr, 0) == child) note(protocol::own_child_key, "");
}

/// Python's allocator has a pool for each multiple of 16 bytes. Its partly used ones are filled.
void use_up_pools(void* (*allocate)(std::size_t)) {
  constexpr std::size_t most_bytes = std::size_t{64} << 20U;
  for (std::size_t size = 512; size != 0; size -= 16) {
    for (std::size_t used = 0; used < most_bytes; used += size) {
      const auto block = reinterpret_cast<std::uintptr_t>(allocate(size));
      if (block >= static_cast<std::uintptr_t>(Region::after_setup)) break;
    }
  }
}

}  // namespace

extern "C" {

const char* tallygrind_hook(const char* key) {
  static const Directions mapped = Directions(protocol::hooks_file);
  return mapped.text(key);
}

void tallygrind_read_choice() { choice = await_choice(); }
const char* tallygrind_choice(const char* key) { return choice.text(key); }
bool tallygrind_is_serving() { return plan().mode == protocol::Mode::serve; }
bool tallygrind_is_listing() { return plan().mode == protocol::Mode::list; }

void tallygrind_await_case() {
  end_idle_threads();
  // Each switch makes Valgrind drop its translations, in a time that grows as their number squared.
  // So those of the imports are dropped once here, and not in every case.
  CALLGRIND_START_INSTRUMENTATION;
  CALLGRIND_STOP_INSTRUMENTATION;
  pin_memory(Region::benchmark);
  tallygrind_read_choice();
  start_measuring(Style::suite);
}

void tallygrind_settle(void* (*allocate)(std::size_t)) {
  if (!protocol::is_under_valgrind(plan().mode)) return;
  pin_memory(Region::after_setup);
  use_up_pools(allocate);
}

void tallygrind_set_iterations(unsigned number, unsigned warm_up) {
  set_iterations(number, warm_up);
  note(protocol::warm_up_key, warm_up);
}

void tallygrind_note(const char* key, const char* value) { note(key, value); }
void tallygrind_finish() { finish_measuring(); }
void tallygrind_leave() { finish(); }
}
