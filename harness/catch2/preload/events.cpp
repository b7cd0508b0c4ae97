// A test case's benchmarks can be found only by running it. Each runs once on the way, since the
// code after it may need what it did.

#include "harness/catch2/preload/events.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <utility>

#include "collector/runtime/hooking/directions.hpp"
#include "collector/runtime/job.hpp"
#include "collector/runtime/other_threads.hpp"
#include "collector/runtime/pinning.hpp"
#include "harness/catch2/preload/layouts.hpp"
#include "harness/catch2/records.hpp"

namespace tallygrind::catch2 {
namespace {

using namespace runtime;

Directions choice;
bool has_begun = false;
bool runs_test = false;
bool is_forked_for_test = false;
long twins_seen = 0;
long passes_done = 0;
long open_sections = 0;
long benchmarks_seen = 0;
bool awaits_first_call = false;
bool has_measured = false;
bool is_walking = false;

/// So that a test case that crashes spares the others, and each starts from the same state as when
/// it is measured. Gives whether this process is to run it.
bool fork_for_test() {
  if (has_other_threads()) return true;
  fflush_unlocked(stdout);
  const pid_t child = ::fork();
  is_forked_for_test = child == 0;
  if (child <= 0) return true;
  int status = 0;
  ::waitpid(child, &status, 0);
  note(death_key, static_cast<std::uint64_t>(status));
  return false;
}

void require_console_reporter() {
  if (has_begun) return;
  fail(
      "it does not use Catch2's console reporter, through which tallygrind follows it. Pass it no "
      "reporter, or `-r console`.");
}

void start_pass() {
  siginfo_t child{};
  if (is_listing() &&
      (has_other_threads() || ::waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0)) {
    note(leftovers_key, "");
  }
  if (!is_walking) return;
  const std::optional<Directions> own =
      await_choice([](const Directions& next) { return next.number(pass_key) <= passes_done; });
  if (!own) return;
  choice = *own;
  is_walking = false;
}

bool is_at_chosen_benchmark() {
  return !is_listing() && is_reporting() && benchmarks_seen == choice.number(place_key) + 1;
}

}  // namespace

bool is_listing() { return plan().mode == protocol::Mode::list; }

bool is_reporting() {
  return runs_test && !is_walking && (is_listing() || passes_done == choice.number(pass_key));
}

void on_test_starting(const void* info) {
  if (!std::exchange(has_begun, true)) {
    is_walking = plan().mode == protocol::Mode::serve && hooks().text(test_key) != nullptr;
    choice = is_walking ? hooks() : await_choice();
  }
  if (is_listing()) {
    note_text(test_key, name_of(info));
    note_tags(info);
    runs_test = fork_for_test();
    return;
  }
  runs_test = name_of(info) == choice.text(test_key) && twins_seen++ == choice.number(twin_key);
  if (runs_test) note(protocol::stage_key, protocol::stage_setup);
}

void on_test_ended() {
  if (!runs_test) return;
  note(test_end_key, "");
  if (!is_listing()) leave(1);
  if (is_forked_for_test) leave(0);
}

bool on_pass_starting() {
  require_console_reporter();
  if (!runs_test) return false;
  // Catch2's handlers would hide where it crashed, and whether Valgrind was the cause.
  for (const int crash : {SIGSEGV, SIGILL, SIGFPE, SIGABRT}) {
    static_cast<void>(std::signal(crash, SIG_DFL));
  }
  benchmarks_seen = 0;
  if (is_reporting()) pin_memory(Region::warm_up);
  return true;
}

void on_section_starting(std::string_view name) {
  if (open_sections++ == 0 && runs_test) start_pass();
  if (is_reporting()) note_text(section_key, name);
}

void on_section_ended(std::uint64_t failed_assertions) {
  if (is_reporting()) note(section_end_key, failed_assertions);
  if (--open_sections != 0 || !runs_test) return;
  if (is_reporting() && !is_listing()) {
    if (failed_assertions == 0 && has_measured) finish();
    note(test_end_key, "");
    leave(1);
  }
  ++passes_done;
}

void on_benchmark_named(std::string_view name) {
  awaits_first_call = true;
  ++benchmarks_seen;
  if (is_reporting()) note_text(benchmark_key, name);
}

void on_benchmark_failed(std::string_view message) {
  if (is_at_chosen_benchmark()) note_text(thrown_key, message);
}

void on_benchmark_called(Body body, void* own_meter) {
  require_console_reporter();
  if (std::exchange(awaits_first_call, false)) {
    if (is_listing()) note(reached_key, *static_cast<const std::uintptr_t*>(body.object));
    if (is_at_chosen_benchmark()) {
      measure(body);
      has_measured = true;
    } else {
      body.call(body.object, own_meter, 1);
    }
  }
  show_long_time(own_meter);
}

}  // namespace tallygrind::catch2
