// Cuts an unmodified Google Benchmark program at its timed loop. Valgrind sends calls of these
// members of benchmark::State to our wrappers, whether the library is shared or linked in.

#include "harness/google_benchmark/preload/loop.hpp"

#include <pthread.h>
#include <valgrind/callgrind.h>

#include <atomic>

#include "collector/runtime/hooking/directions.hpp"
#include "collector/runtime/hooking/foreign_string.hpp"
#include "collector/runtime/job.hpp"
#include "collector/runtime/other_threads.hpp"
#include "collector/runtime/pinning.hpp"
#include "harness/google_benchmark/preload/library.hpp"
#include "harness/google_benchmark/records.hpp"

using namespace tallygrind;
using namespace tallygrind::google_benchmark;
using namespace tallygrind::runtime;

namespace {

/// How benchmark::State begins, in 1.7 and 1.9 alike. We only read it, and check at each step that
/// it holds what this layout would.
struct State {
  std::int64_t total_iterations;
  std::int64_t batch_leftover;
  std::int64_t max_iterations;

  bool is_at_start() const {
    return total_iterations == max_iterations && max_iterations > 0 && batch_leftover == 0;
  }
  /// A range-for counts down a copy of its own.
  bool is_at_end() const { return is_at_start() || (total_iterations == 0 && batch_leftover >= 0); }
};

constexpr const char* state_layout = "the layout of benchmark::State";
Symbol unnamed_constructor;
Symbol named_constructor;

pthread_barrier_t barrier;
pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/// Until then the wrappers do nothing: the program may have other cases to run first.
bool is_counting = false;
int finished_runs = 0;
int prepared_runs = 0;
std::atomic<std::uint32_t> open_loops = 0;
std::atomic<bool> had_pauses = false;
std::atomic<std::uint64_t> iterations = 0;
/// The library itself calls PauseTiming and ResumeTiming, outside the loop.
__attribute__((tls_model("initial-exec"))) thread_local bool in_counted_loop = false;

bool is_counted_run() { return finished_runs == (plan().warm_up == 0 ? 0 : 1); }

void prepare_run() {
  if (!is_counting) return;
  pthread_mutex_lock(&lock);
  finish_if_counted();
  if (prepared_runs == finished_runs) {
    if (prepared_runs++ == 0) pthread_barrier_init(&barrier, nullptr, plan().threads);
    note(protocol::stage_key, protocol::stage_setup);
    pin_memory(is_counted_run() ? Region::benchmark : Region::warm_up);
    if (plan().simulates) CALLGRIND_START_INSTRUMENTATION;
  }
  pthread_mutex_unlock(&lock);
}

void end_run() {
  ++finished_runs;
  open_loops = 0;
}

/// Runs `action` on one of the case's threads while all the others wait.
template <typename Action>
void alone(Action action) {
  if (pthread_barrier_wait(&barrier) != 0) action();
  pthread_barrier_wait(&barrier);
}

void stop_case(State* state, OrigFn original, const void* argument, const char* key,
               const char* message) {
  if (!is_counting) {
    CALL_FN_v_WW(original, state, argument);
    return;
  }
  note(key, *message == '\0' ? "no reason given" : message);
  if (key == protocol::skipped_key) finish();
  leave(1);
}

}  // namespace

void google_benchmark::count_coming_runs() {
  is_counting = true;
  unnamed_constructor = hooks().symbol(unnamed_state_key);
  named_constructor = hooks().symbol(named_state_key);
}

// The case goes on after its counted loop, since it may check its results and report an error. It
// is over when the library starts another run, or sums up.
void google_benchmark::finish_if_counted() {
  if (finished_runs > (plan().warm_up == 0 ? 0 : 1)) finish();
}

void google_benchmark::fail_for_unfinished_loop() {
  fail(
      "the case returned without running its timed loop to the end, or -flto has inlined that part "
      "of the library.");
}

// In any object. In the pattern for a mangled name "ZZ" is "Z", "Zu" is "_" and "Za" is "*".
#define WRAP(member) extern "C" void I_WRAP_SONAME_FNNAME_ZZ(Za, ZuZZN9benchmark5State##member)

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,performance-no-int-to-ptr)

// The constructor's parameters differ by version, and spare ones do no harm. Version 1.7 has no
// flag that sets the iterations. They go in as the argument, so that the library itself puts them
// wherever its loop reads them.
WRAP(CZa)(State* state, long a, long b, long c, long d, long e, long f, long g, long h, long i,
          long j, long k) {
  OrigFn original;
  VALGRIND_GET_ORIG_FN(original);
  prepare_run();
  const auto* const constructor = reinterpret_cast<void*>(original.nraddr);
  const bool is_named = constructor == named_constructor.address;
  const bool sets = plan().number != 0 && (is_named || constructor == unnamed_constructor.address);
  const auto wanted = static_cast<long>(is_counted_run() ? plan().number : plan().warm_up);
  if (sets) (is_named ? b : a) = wanted;
  unsigned long ignored = 0;
  CALL_FN_W_12W(ignored, original, state, a, b, c, d, e, f, g, h, i, j, k);
  static_cast<void>(ignored);
  library.require(!sets || state->max_iterations == wanted, state_layout);
}

WRAP(16StartKeepRunningEv)(State* state) {
  OrigFn original;
  VALGRIND_GET_ORIG_FN(original);
  prepare_run();
  CALL_FN_v_W(original, state);
  if (!is_counting) return;
  library.require(state->is_at_start(), state_layout);
  // Else a case with a MinTime would be run again without end.
  if (++open_loops > plan().threads) fail_for_unfinished_loop();
  enter_statement();
  if (!is_counted_run()) return;
  alone([] { CALLGRIND_START_INSTRUMENTATION; });
  CALLGRIND_TOGGLE_COLLECT;
  alone([] {
    settle_other_threads(Edge::before);
    CALLGRIND_DUMP_STATS_AT(protocol::warm_up_label);
  });
  in_counted_loop = true;
  CALLGRIND_TOGGLE_COLLECT;
}

WRAP(17FinishKeepRunningEv)(State* state) {
  OrigFn original;
  VALGRIND_GET_ORIG_FN(original);
  if (!in_counted_loop) {
    CALL_FN_v_W(original, state);
    if (is_counting) alone(end_run);
    return;
  }
  CALLGRIND_TOGGLE_COLLECT;
  library.require(state->is_at_end(), state_layout);
  iterations += static_cast<std::uint64_t>(state->max_iterations + state->batch_leftover);
  alone([] {
    settle_other_threads(Edge::after);
    CALLGRIND_DUMP_STATS_AT(protocol::statement_label);
    CALLGRIND_STOP_INSTRUMENTATION;
    note(protocol::number_key, iterations);
    note(protocol::stage_key, protocol::stage_teardown);
    report_threads(had_pauses && plan().threads == 1);
    end_run();
  });
  in_counted_loop = false;
  CALL_FN_v_W(original, state);
}

WRAP(11PauseTimingEv)(State* state) {
  OrigFn original;
  VALGRIND_GET_ORIG_FN(original);
  if (in_counted_loop) {
    CALLGRIND_TOGGLE_COLLECT;
    had_pauses = true;
  }
  CALL_FN_v_W(original, state);
}

WRAP(12ResumeTimingEv)(State* state) {
  OrigFn original;
  VALGRIND_GET_ORIG_FN(original);
  CALL_FN_v_W(original, state);
  if (in_counted_loop) CALLGRIND_TOGGLE_COLLECT;
}

WRAP(13SkipWithErrorEPKc)(State* state, const char* text) {
  OrigFn original;
  VALGRIND_GET_ORIG_FN(original);
  stop_case(state, original, text, protocol::error_key, text);
}

WRAP(13SkipWithErrorERKZa)(State* state, const void* text) {
  OrigFn original;
  VALGRIND_GET_ORIG_FN(original);
  stop_case(state, original, text, protocol::error_key, ForeignString::c_str_at(text));
}

WRAP(15SkipWithMessageERKZa)(State* state, const void* text) {
  OrigFn original;
  VALGRIND_GET_ORIG_FN(original);
  stop_case(state, original, text, protocol::skipped_key, ForeignString::c_str_at(text));
}

// It would assert that the warm-up had as many iterations as the counted run.
extern "C" void I_WRAP_SONAME_FNNAME_ZZ(Za, ZuZZN9benchmark12ComputeStatsERKZa)(void* result,
                                                                                const void* runs) {
  OrigFn original;
  VALGRIND_GET_ORIG_FN(original);
  finish_if_counted();
  CALL_FN_v_WW(original, result, runs);
}

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,performance-no-int-to-ptr)
