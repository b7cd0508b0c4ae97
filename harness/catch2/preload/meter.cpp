#include "harness/catch2/preload/meter.hpp"

#include <tallygrind/loop.h>
#include <valgrind/callgrind.h>

#include <array>

#include "collector/runtime/blocks.hpp"
#include "collector/runtime/job.hpp"
#include "collector/runtime/other_threads.hpp"
#include "collector/runtime/pinning.hpp"

namespace tallygrind::catch2 {
namespace {

using namespace runtime;

using Signal = void();

int loops_finished = 0;

/// Compilers inline Catch2's own meter, but only after checking that the meter is that one.
void run(Body body, std::uint64_t iterations, Signal* start, Signal* finish) {
  const std::array slots{start, finish};
  std::array<const void*, 4> meter{static_cast<const void*>(slots.data())};
  loops_finished = 0;
  body.call(body.object, static_cast<void*>(meter.data()), static_cast<int>(iterations));
  if (loops_finished == 0) {
    fail(
        "the benchmark did not call meter.measure(), or -flto has inlined Catch2's clock into it.");
  }
  if (loops_finished > 1) fail("the benchmark calls meter.measure() more than once.");
}

void start_counting() {
  enter_statement();
  CALLGRIND_START_INSTRUMENTATION;
  CALLGRIND_TOGGLE_COLLECT;
  settle_other_threads(Edge::before);
  CALLGRIND_DUMP_STATS_AT(protocol::warm_up_label);
  CALLGRIND_TOGGLE_COLLECT;
}

void finish_counting() {
  CALLGRIND_TOGGLE_COLLECT;
  settle_other_threads(Edge::after);
  CALLGRIND_DUMP_STATS_AT(protocol::statement_label);
  CALLGRIND_STOP_INSTRUMENTATION;
  report_threads(false);
  ++loops_finished;
}

void count(Body body) {
  if (plan().simulates) CALLGRIND_START_INSTRUMENTATION;
  if (plan().warm_up != 0) run(body, plan().warm_up, enter_statement, [] { ++loops_finished; });
  note(protocol::stage_key, protocol::stage_setup);
  pin_memory(Region::benchmark);
  run(body, plan().number, start_counting, finish_counting);
  note(protocol::number_key, plan().number);
}

void time(Body body) {
  start_measuring(Style::suite);
  tallygrind_pause_between();
  for (unsigned long size = 0; (size = tallygrind_begin()) != 0; tallygrind_end()) {
    tallygrind_resume();
    for (; size != 0; --size) __asm__ __volatile__("" : "+r"(size));
    tallygrind_pause();
  }
  for (unsigned long size = 0; (size = tallygrind_begin()) != 0; tallygrind_end()) {
    run(body, size, tallygrind_resume, [] {
      tallygrind_pause();
      ++loops_finished;
    });
  }
}

}  // namespace

void measure(Body body) {
  if (plan().mode == protocol::Mode::time) {
    time(body);
  } else {
    count(body);
  }
  note(protocol::stage_key, protocol::stage_teardown);
}

}  // namespace tallygrind::catch2
