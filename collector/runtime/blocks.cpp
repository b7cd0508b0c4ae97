#include "collector/runtime/blocks.hpp"

#include <tallygrind/gpu_hooks.h>
#include <tallygrind/loop.h>
#include <valgrind/callgrind.h>

#include <array>
#include <cstdio>
#include <ctime>

#include "collector/runtime/job.hpp"
#include "collector/runtime/other_threads.hpp"
#include "collector/runtime/pinning.hpp"
#include "collector/runtime/system.hpp"

namespace tallygrind::runtime {
namespace {

enum class Step : char { not_started, warming_up, measuring, finished };

struct Loop {
  bool is_baseline = true;
  Step step = Step::not_started;
  std::int64_t prepared_ns = 0;
  std::int64_t started_ns = 0;
  std::int64_t measured_ns = 0;
};

Loop loop;
Style loop_style = Style::snippet;
bool is_timing = false;
bool pauses_between = false;
long own_process = 0;
const TallygrindGpuHooks* gpu = nullptr;

std::int64_t now_ns() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

/// Our own frames must be in the simulated cache for both loops. A statement's calls would put
/// them there for its loop alone, and so seem to save misses.
[[gnu::always_inline]] inline void touch_stack() {
  const auto* const frame = static_cast<const volatile char*>(__builtin_frame_address(0));
  for (int offset = -512; offset <= 64; offset += 32) static_cast<void>(+frame[offset]);
}

void end_forked_child() {
  if (system_call(SYS_getpid) != own_process) leave(0);
}

unsigned long close_loop() {
  if (loop.is_baseline) {
    loop = {.is_baseline = false};
    note(protocol::stage_key, protocol::stage_setup);
    return 0;
  }
  loop.step = Step::finished;
  if (gpu != nullptr) gpu->settle("the statement");
  report_threads(pauses_between);
  if (loop_style == Style::snippet) finish();
  note(protocol::stage_key, protocol::stage_teardown);
  return 0;
}

unsigned long begin_timed_block() {
  protocol::Request request;
  if (::read(plan().channel, &request, sizeof request) != sizeof request) {
    fail("the measured code closed the descriptor that tallygrind times it through");
  }
  if (request.size == 0) return close_loop();
  loop.step = Step::measuring;
  if (gpu != nullptr) {
    loop.prepared_ns = now_ns();
    gpu->prepare(request.flushes_cache, request.holds_stream);
  }
  loop.started_ns = now_ns();
  loop.measured_ns = 0;
  if (gpu != nullptr) gpu->start();
  return static_cast<unsigned long>(request.size);
}

void end_timed_block() {
  if (gpu != nullptr) gpu->stop();
  const std::int64_t total = now_ns() - loop.started_ns;
  end_forked_child();
  protocol::Block block{pauses_between ? loop.measured_ns : total, total};
  if (gpu != nullptr) {
    const TallygrindGpuSample sample = gpu->read();
    block = {total,
             now_ns() - loop.prepared_ns,
             sample.event_ns,
             true,
             sample.hold_expired,
             sample.clock_mhz,
             sample.rated_mhz};
  }
  if (::write(plan().channel, &block, sizeof block) != sizeof block) leave(1);
}

}  // namespace

void start_measuring(Style style) {
  loop_style = style;
  is_timing = plan().mode == protocol::Mode::time;
  own_process = system_call(SYS_getpid);
  note(protocol::stage_key, protocol::stage_setup);
}

void finish_measuring() {
  end_forked_child();
  if (loop.step == Step::finished) finish();
  if (loop.step != Step::not_started) {
    fail(
        "the statement left the measuring loop with `return` or `goto`; use `continue` to end an "
        "iteration early");
  }
  fail(loop_style != Style::suite ? "setup returned before the statement could run"
                                  : "the benchmark returned without calling measure() or skip()");
}

void measure_snippet(void (*baseline)(), void (*statement)()) {
  pin_memory(Region::benchmark);
  start_measuring(Style::snippet);
  call_on_pinned_stack(baseline);
  call_on_pinned_stack(statement);
  finish_measuring();
}

}  // namespace tallygrind::runtime

// The client requests stand in these functions themselves, so that no other code of ours runs
// within a region. The collector folds them all into the loop's own cost.

using namespace tallygrind;
using namespace tallygrind::runtime;

__attribute__((nothrow)) unsigned long tallygrind_begin() {
  if (loop.step == Step::finished) fail("a benchmark may call measure() only once");
  if (loop.step == Step::not_started) {
    end_forked_child();
    if (gpu != nullptr) gpu->settle("the setup");
    if (!loop.is_baseline) enter_statement();
  }
  if (is_timing) return begin_timed_block();
  if (loop.step == Step::measuring) return close_loop();
  if (loop.step == Step::not_started) {
    loop.step = Step::warming_up;
    // Loading and setup ran uninstrumented, several times faster. This also turns collection on
    // in every thread; the toggle acts on the calling one alone.
    CALLGRIND_START_INSTRUMENTATION;
    touch_stack();
    if (const unsigned long warm_up = plan().warm_up; warm_up != 0) {
      if (pauses_between) CALLGRIND_TOGGLE_COLLECT;
      return warm_up;
    }
  }
  loop.step = Step::measuring;
  const unsigned long number = plan().number;
  settle_other_threads(Edge::before);
  // A dump, not a zeroing: that would leave the running calls of other threads as they were.
  CALLGRIND_DUMP_STATS_AT(protocol::warm_up_label);
  if (pauses_between) CALLGRIND_TOGGLE_COLLECT;
  return number;
}

__attribute__((nothrow)) void tallygrind_end() {
  if (!pauses_between) CALLGRIND_TOGGLE_COLLECT;
  if (is_timing) {
    end_timed_block();
    return;
  }
  end_forked_child();
  if (loop.step == Step::measuring) {
    settle_other_threads(Edge::after);
    CALLGRIND_DUMP_STATS_AT(loop.is_baseline ? protocol::baseline_label
                                             : protocol::statement_label);
  }
  CALLGRIND_TOGGLE_COLLECT;
  // Stopping makes Valgrind translate all code anew, which would be most of a small case's time.
  if (loop.step == Step::measuring && loop_style != Style::suite) CALLGRIND_STOP_INSTRUMENTATION;
}

__attribute__((nothrow)) void tallygrind_pause_between() { pauses_between = true; }

__attribute__((nothrow)) void tallygrind_pause() {
  CALLGRIND_TOGGLE_COLLECT;
  if (is_timing) loop.measured_ns += now_ns();
}

__attribute__((nothrow)) void tallygrind_resume() {
  if (is_timing) loop.measured_ns -= now_ns();
  CALLGRIND_TOGGLE_COLLECT;
}

void tallygrind_use_gpu(const TallygrindGpuHooks* hooks) { gpu = hooks; }
bool tallygrind_is_timing() { return is_timing; }
void tallygrind_warn(const char* message) { note(protocol::warning_key, message); }
void tallygrind_fail(const char* message) { fail(message); }

void tallygrind_describe(const char* key, const char* value) {
  std::array<char, 512> entry{};
  static_cast<void>(std::snprintf(entry.data(), entry.size(), "%s=%s", key, value));
  note(protocol::context_key, entry.data());
}
