// Catch2's benchmarking is all templates, which compilers inline at will. What stays are its
// virtual calls: of the reporter, of each test case, and of each benchmark. So we replace slots of
// tables.

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "collector/runtime/hooking/patching.hpp"
#include "collector/runtime/job.hpp"
#include "harness/catch2/preload/events.hpp"
#include "harness/catch2/preload/layouts.hpp"
#include "harness/catch2/records.hpp"

namespace tallygrind::catch2 {
namespace {

using namespace runtime;

/// What was in one slot of many tables. Not on the heap, which more test cases would then move.
class Originals {
 public:
  void replace(void** slots, int slot, void* replacement) {
    if (slots[slot] == replacement) return;
    if (count_ == entries_.size()) fail("it has too many test cases");
    entries_[count_++] = {slots, replace_slot(slots, slot, replacement)};
  }

  template <typename Function>
  Function* of(const void* object) const {
    const Entry* entry = entries_.data();
    while (entry->slots != *static_cast<void** const*>(object)) ++entry;
    return reinterpret_cast<Function*>(entry->function);
  }

 private:
  struct Entry {
    void** slots;
    void* function;
  };
  std::array<Entry, 60'000> entries_;
  std::size_t count_;
};

Originals invokers;
Originals benchmarks;

void invoke_test(const void* invoker) {
  if (on_pass_starting()) invokers.of<void(const void*)>(invoker)(invoker);
}

void call_benchmark(const void* object, void* meter, int /*iterations*/) {
  on_benchmark_called({benchmarks.of<Body::Call>(object), object}, meter);
}

void check_and_call_benchmark(const void* object, void* meter, int iterations) {
  static bool is_checked = false;
  if (!std::exchange(is_checked, true)) require_known_chronometer(meter, iterations);
  call_benchmark(object, meter, iterations);
}

/// A function of the console reporter. Spare arguments and results do no harm.
using Event = bool(void* reporter, const void* first, std::size_t second);

/// Has `Listen` called before that function.
template <void (*Listen)(const void*, std::size_t)>
struct Before {
  static inline Event* original = nullptr;
  static bool hook(void* reporter, const void* first, std::size_t second) {
    Listen(first, second);
    return original(reporter, first, second);
  }
};

struct CapturedAssertion {
  static inline Event* original = nullptr;
  static bool hook(void* reporter, const void* stats, std::size_t unused) {
    if (!is_reporting()) return original(reporter, stats, unused);
    static std::array<char, 16384> text;
    fflush_unlocked(stdout);
    const int output = ::dup(STDOUT_FILENO);
    const int capture = ::memfd_create("assertion", MFD_CLOEXEC);
    if (output < 0 || capture < 0) fail("it has no file descriptor to spare");
    ::dup2(capture, STDOUT_FILENO);
    const bool result = original(reporter, stats, unused);
    fflush_unlocked(stdout);
    ::dup2(output, STDOUT_FILENO);
    const ssize_t size = ::pread(capture, text.data(), text.size(), 0);
    ::close(output);
    ::close(capture);
    if (size > 0) note_text(assertion_key, {text.data(), static_cast<std::size_t>(size)});
    return result;
  }
};

template <typename Hook>
void hook_reporter(const char* function_key, const char* table_key = console_table_key) {
  const int slot = slot_of(hooks().symbol(table_key), hooks().symbol(function_key));
  library.require(slot >= 0, "the functions of its reporters");
  Hook::original = reinterpret_cast<Event*>(replace_slot(
      slots_of(hooks().symbol(console_table_key)), slot, reinterpret_cast<void*>(Hook::hook)));
}

void test_starting(const void* info, std::size_t /*unused*/) {
  if (is_listing()) require_known_test(info);
  on_test_starting(info);
}
void test_ended(const void* /*stats*/, std::size_t /*unused*/) { on_test_ended(); }
void section_starting(const void* info, std::size_t /*unused*/) {
  on_section_starting(name_of(info));
}
void section_ended(const void* stats, std::size_t /*unused*/) {
  if (is_listing()) require_known_section_stats(stats);
  on_section_ended(failed_assertions(stats));
}
void benchmark_preparing(const void* first, std::size_t second) {
  on_benchmark_named(text_argument(first, second));
}

void benchmark_failed(const void* first, std::size_t second) {
  on_benchmark_failed(text_argument(first, second));
}

// The tables of a kind are alike, so one whose function has a symbol vouches for the others.
void hook_benchmarks() {
  bool is_known = !is_listing();
  hooks().for_each_symbol(benchmark_table_key, [&](Symbol table) {
    is_known = is_known || hooks().has_symbol_at(benchmark_call_key, slots_of(table)[0]);
    benchmarks.replace(
        slots_of(table), 0,
        reinterpret_cast<void*>(is_listing() ? check_and_call_benchmark : call_benchmark));
  });
  library.require(is_known, "the functions of BenchmarkFunction");
}

void hook_invokers() {
  // The function that we want comes last but for the two destructors.
  const auto slot_in = [](Symbol table) {
    return static_cast<int>(table.size / sizeof(void*)) - 5;
  };
  static bool is_known;
  is_known = !is_listing();
  hooks().for_each_symbol(invoker_table_key, [&](Symbol table) {
    is_known = is_known || hooks().has_symbol_at(invoke_key, slots_of(table)[slot_in(table)]);
    invokers.replace(slots_of(table), slot_in(table), reinterpret_cast<void*>(invoke_test));
  });
  // A shared library does not export the table for plain functions, but makes objects that have it.
  const Symbol make = hooks().symbol(make_invoker_key);
  const Symbol abstract = hooks().symbol(abstract_invoker_table_key);
  if (!is_version_2() && make && abstract) {
    struct Owner {
      void*** object;
      ~Owner() {}  // NOLINT(modernize-use-equals-default): it is returned as a unique_ptr is.
    };
    void*** const object = make.as<Owner(void (*)())>()([] { is_known = true; }).object;
    if (!is_known) {
      reinterpret_cast<void (*)(void*)>((*object)[slot_in(abstract)])(static_cast<void*>(object));
    }
    invokers.replace(*object, slot_in(abstract), reinterpret_cast<void*>(invoke_test));
  }
  library.require(is_known, "the functions of ITestInvoker");
}

/// Spares Catch2 the calibration of its clock, its samples and its statistics, and fixes the seed
/// and the order. Where a symbol is missing or does not fit, that only takes longer.
void cut_catch2s_work() {
  hooks().for_each_symbol(clock_estimate_key, [](Symbol pointer) {
    if (pointer.size != sizeof(void*)) return;
    // Two means in nanoseconds, each with counts of outliers. Version 3 frees it.
    using Estimates = std::array<double, 16>;
    auto* const estimates = static_cast<Estimates*>(std::malloc(sizeof(Estimates)));
    if (estimates != nullptr) estimates->fill(1);
    *static_cast<Estimates**>(pointer.address) = estimates;
  });
  const Symbol table = hooks().symbol(config_table_key);
  const auto give = [&](const char* key, long (*setting)()) {
    hooks().for_each_symbol(key, [&](Symbol function) {
      const int slot = slot_of(table, function);
      if (slot >= 0) replace_slot(slots_of(table), slot, reinterpret_cast<void*>(setting));
    });
  };
  give(zero_setting_key, [] { return 0L; });
  give(one_setting_key, [] { return 1L; });
}

}  // namespace

extern "C" void tallygrind_hook_catch2() {
  if (is_listing()) require_known_version();
  // The console reporter inherits this one, which a shared library does not export.
  hook_reporter<Before<test_starting>>(test_starting_key, xml_table_key);
  hook_reporter<Before<test_ended>>(test_ended_key);
  hook_reporter<Before<section_starting>>(section_starting_key);
  hook_reporter<Before<section_ended>>(section_ended_key);
  hook_reporter<Before<benchmark_preparing>>(benchmark_preparing_key);
  hook_reporter<Before<benchmark_failed>>(benchmark_failed_key);
  hook_reporter<CapturedAssertion>(assertion_ended_key);
  hook_invokers();
  hook_benchmarks();
  cut_catch2s_work();
}

}  // namespace tallygrind::catch2
