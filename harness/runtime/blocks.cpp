#include "harness/runtime/blocks.hpp"

#include <tallygrind/loop.h>
#include <valgrind/callgrind.h>

#include <ctime>

#include "harness/runtime/job.hpp"
#include "harness/runtime/other_threads.hpp"
#include "harness/runtime/pinning.hpp"
#include "harness/runtime/system.hpp"

namespace tallygrind::runtime {
namespace {

enum class Step : char { not_started, warming_up, measuring, finished };

struct Loop {
  bool is_baseline = true;
  Step step = Step::not_started;
  bool threads_settled = true;
  timespec started{};
};

constexpr int patience_before_ms = 2'000;
constexpr int patience_after_ms = 20'000;

Loop loop;
Teardown teardown_rule = Teardown::skip;
long own_process = 0;

void settle_threads(int patience_ms) {
  // Threads that never rest would only add to the count while we waited for them again.
  if (!has_had_threads() || !loop.threads_settled) return;
  loop.threads_settled = wait_for_other_threads(patience_ms);
}

void end_forked_child() {
  if (system_call(SYS_getpid) != own_process) leave(0);
}

[[noreturn]] void finish() {
  note(protocol::stage_key, protocol::stage_done);
  leave(0);
}

unsigned long close_loop() {
  loop.step = Step::finished;
  if (has_had_threads()) note(protocol::unpinned_key, "thread scheduling");
  if (!loop.threads_settled) note(protocol::busy_threads_key, "");
  if (!loop.is_baseline && teardown_rule == Teardown::skip) finish();
  return 0;
}

unsigned long begin_timed_block() {
  std::uint64_t size = 0;
  if (::read(plan().channel, &size, sizeof size) != sizeof size) {
    fail("the measured code closed the descriptor that tallygrind times it through");
  }
  if (size == 0) return close_loop();
  loop.step = Step::measuring;
  clock_gettime(CLOCK_MONOTONIC, &loop.started);
  return size;
}

void end_timed_block() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  end_forked_child();
  const std::int64_t elapsed =
      (now.tv_sec - loop.started.tv_sec) * 1'000'000'000 + (now.tv_nsec - loop.started.tv_nsec);
  if (::write(plan().channel, &elapsed, sizeof elapsed) != sizeof elapsed) leave(1);
}

void run_loop(void (*function)(), bool is_baseline) {
  loop = {.is_baseline = is_baseline};
  call_on_pinned_stack(function);
  end_forked_child();
  if (loop.step == Step::not_started) fail("setup returned before the statement could run");
  if (loop.step != Step::finished) {
    fail(
        "the statement left the measuring loop with `return` or `goto`; use `continue` to end an "
        "iteration early");
  }
}

}  // namespace

void measure(void (*baseline)(), void (*benchmark)(), Teardown teardown) {
  teardown_rule = teardown;
  own_process = system_call(SYS_getpid);
  pin_memory(Region::benchmark);
  run_loop(baseline, true);
  note(protocol::stage_key, protocol::stage_setup);
  run_loop(benchmark, false);
  finish();
}

}  // namespace tallygrind::runtime

// The client requests stand in these two functions themselves, so that no other code of ours runs
// within a region. The collector folds both into the loop's own cost.

__attribute__((nothrow)) unsigned long tallygrind_begin() {
  using namespace tallygrind;
  using namespace tallygrind::runtime;
  if (loop.step == Step::finished) fail("a benchmark may measure only once");
  if (loop.step == Step::not_started) {
    end_forked_child();
    if (!loop.is_baseline) note(protocol::stage_key, protocol::stage_statement);
  }
  if (plan().mode == protocol::Mode::time) return begin_timed_block();
  if (loop.step == Step::measuring) return close_loop();
  if (loop.step == Step::not_started) {
    loop.step = Step::warming_up;
    // Loading and setup ran uninstrumented, several times faster. This also turns collection on
    // in every thread; the toggle acts on the calling one alone.
    CALLGRIND_START_INSTRUMENTATION;
    if (plan().warm_up != 0) return plan().warm_up;
  }
  loop.step = Step::measuring;
  const unsigned long number = plan().number;
  settle_threads(patience_before_ms);
  // A dump, not a zeroing: that would leave the running calls of other threads as they were.
  CALLGRIND_DUMP_STATS_AT(protocol::warm_up_label);
  return number;
}

__attribute__((nothrow)) void tallygrind_end() {
  using namespace tallygrind;
  using namespace tallygrind::runtime;
  CALLGRIND_TOGGLE_COLLECT;
  if (plan().mode == protocol::Mode::time) {
    end_timed_block();
    return;
  }
  end_forked_child();
  if (loop.step == Step::warming_up) {
    CALLGRIND_TOGGLE_COLLECT;
    return;
  }
  settle_threads(patience_after_ms);
  CALLGRIND_DUMP_STATS_AT(loop.is_baseline ? protocol::baseline_label : protocol::statement_label);
  CALLGRIND_STOP_INSTRUMENTATION;
}
