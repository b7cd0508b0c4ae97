// Takes a Google Benchmark program over where it calls RunSpecifiedBenchmarks. By then its `main`
// has read its options, loaded its data and registered its cases, however it does those. We set the
// library's flags after it, and pick one case by giving it the only name that our filter matches.

#include <alloca.h>
#include <sys/personality.h>

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "collector/runtime/hooking/foreign_string.hpp"
#include "collector/runtime/hooking/patching.hpp"
#include "collector/runtime/job.hpp"
#include "harness/google_benchmark/preload/flags.hpp"
#include "harness/google_benchmark/preload/library.hpp"
#include "harness/google_benchmark/preload/loop.hpp"
#include "harness/google_benchmark/records.hpp"

namespace tallygrind::google_benchmark {
namespace {

using namespace runtime;

/// RunSpecifiedBenchmarks takes two reporters and a filter; `main` also takes three arguments.
using Run = std::size_t(void*, void*, const void*);
struct Arguments {
  void* first;
  void* second;
  const void* third;
};

Detour run_detour;
Detour name_detour;
Symbol run_function;
long rounds_begun = 0;
/// Of the round that is going on.
Arguments given;
std::uintptr_t round_frame = 0;

bool starts_at_main() { return hooks().number(starts_at_main_key) != 0; }

/// The library builds each case on the stack to try its name, and keeps those that match elsewhere.
[[gnu::noinline]] bool is_being_filtered(const void* name) {
  const auto address = reinterpret_cast<std::uintptr_t>(name);
  return address > reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) &&
         address < round_frame;
}

/// Version 1.7 frees its default reporter twice if it is used twice, so we bring our own.
class Reporter {
 public:
  explicit Reporter(void** slots) {
    hooks().symbol(new_reporter_key).as<void(void*)>()(static_cast<void*>(words_.data()));
    // A ConsoleReporter adds members, which we leave zero.
    library.require(std::all_of(&words_[words_.size() / 2], words_.end(), std::logical_not()),
                    "the size of its reporters");
    words_[0] = static_cast<void*>(slots);
  }

  static Reporter silent() {
    static std::array<void*, 16> slots;
    library.require(hooks().symbol(console_table_key).size <= sizeof slots,
                    "the functions of its reporters");
    slots.fill(reinterpret_cast<void*>(+[] { return true; }));
    return Reporter(slots.data());
  }

 private:
  std::array<void*, 32> words_{};
};

/// A BenchmarkName is the family's name, the arguments, and options, of which the threads are last.
/// Version 1.7 added one, and made it eight strings.
std::size_t parts_in(const void* name) { return ForeignString::is_at(name, 7, "threads:") ? 8 : 7; }

bool joins_to(const void* name, std::string_view whole) {
  std::string_view rest = whole;
  for (std::size_t i = 0; i < parts_in(name); ++i) {
    const std::string_view part = ForeignString::text_at(name, i);
    if (part.empty()) continue;
    if (rest.size() != whole.size()) {
      if (!rest.starts_with('/')) return false;
      rest.remove_prefix(1);
    }
    if (!rest.starts_with(part)) return false;
    rest.remove_prefix(part.size());
  }
  return rest.empty();
}

ForeignString note_name(const void* name) {
  library.probe("the parts of its names", [&] {
    const auto whole = name_detour.call_original<ForeignString>(name);
    return joins_to(name, ForeignString::text_at(&whole));
  });
  const bool is_filtered = is_being_filtered(name);
  if (is_filtered) note(filtered_key, "");
  for (std::size_t i = 0; i < parts_in(name) && !is_filtered; ++i) {
    const char* const part = ForeignString::c_str_at(name, i);
    if (i == 0) note(family_key, part);
    if (i != 0 && *part != '\0') note(i == 1 ? arguments_key : option_key, part);
  }
  return name_detour.call_original<ForeignString>(name);
}

std::string_view wanted_name;
/// How often the library has asked for that name, and when to give the one that it looks for.
long times_asked = 0;
long time_to_match = -1;

ForeignString match_wanted(const void* name) {
  if (!joins_to(name, wanted_name)) {
    if (!is_being_filtered(name)) {
      fail(
          "the program's own filter keeps tallygrind from choosing a case. Leave it out, or build "
          "Google Benchmark without -flto.");
    }
    return ForeignString("");
  }
  if (times_asked++ != time_to_match) return ForeignString("");
  if (plan().mode != protocol::Mode::time) count_coming_runs();
  return ForeignString(matching_name);
}

constexpr std::uintptr_t stack_period = std::uintptr_t{1} << 16U;

[[gnu::noinline]] std::size_t frame_address(void* /*unused*/, void* /*unused*/,
                                            const void* /*unused*/) {
  return reinterpret_cast<std::size_t>(__builtin_frame_address(0));
}

[[gnu::noinline]] std::size_t call_lower(std::size_t bytes, Run* run, Arguments arguments) {
  void* const gap = alloca(bytes + 16);
  __asm__ __volatile__("" : "+r"(run));
  const std::size_t result = run(arguments.first, arguments.second, arguments.third);
  __asm__ __volatile__("" : : "r"(gap));
  return result;
}

/// Alignment changes counts, so the stack is aligned as if the library had been entered in place of
/// our hook.
void run_aligned(Arguments arguments) {
  call_lower((call_lower(0, frame_address, arguments) - round_frame) % stack_period,
             run_function.as<Run>(), arguments);
}

/// Runs the wanted case, if there is one.
bool run_wanted(long match) {
  times_asked = 0;
  time_to_match = match;
  if (starts_at_main()) {
    run_aligned(given);
  } else {
    Reporter reporter = Reporter::silent();
    const ForeignString filter(matching_name);
    run_aligned({&reporter, nullptr, &filter});
  }
  return times_asked > match;
}

void finish_if_matched() {
  if (times_asked > time_to_match) finish();
}

[[noreturn]] void measure() {
  run_plainly();
  name_detour.install(hooks().symbol(name_text_key), reinterpret_cast<void*>(match_wanted));
  // Valgrind translates this now, and not again in each forked case.
  hooks().for_each_symbol(describe_machine_key, [](Symbol function) { function.as<void()>()(); });
  if (!starts_at_main()) run_wanted(-1);

  const Directions choice = await_choice();
  wanted_name = choice.text(name_key);
  long match = 0;
  if (const long twin = choice.number(twin_key); twin != 0) {
    if (starts_at_main()) {
      fail("another case has its name. Rename one, or build Google Benchmark without -flto.");
    }
    run_wanted(-1);  // Some versions ask twice for a name that does not match.
    match = twin * (times_asked / choice.number(twins_key));
  }
  const bool is_timing = plan().mode == protocol::Mode::time;
  if (is_timing) {
    time_with(choice.text(min_time_key), static_cast<int>(choice.number(repetitions_key)),
              choice.text(report_key));
    note(protocol::stage_key, protocol::stage_statement);
  }
  if (starts_at_main()) {
    static_cast<void>(std::atexit(is_timing ? finish_if_matched : finish_if_counted));
  }
  // With Repetitions(1), one call is only the warm-up.
  for (int call = 0; call < 2; ++call) {
    if (!run_wanted(match)) {
      fail(
          "the program did not register this case again. Under Valgrind the CPU has fewer "
          "features, such as no AVX-512.");
    }
    if (is_timing) finish();
    finish_if_counted();
  }
  fail_for_unfinished_loop();
}

std::size_t run_as_given() {
  return run_function.as<Run>()(given.first, given.second, given.third);
}

std::size_t list() {
  const bool notes = plan().mode == protocol::Mode::list;
  only_list();
  if (notes) {
    note(round_key, "");
    name_detour.install(hooks().symbol(name_text_key), reinterpret_cast<void*>(note_name));
  }
  if (starts_at_main()) return run_as_given();
  Reporter console(slots_of(hooks().symbol(console_table_key)));
  const std::size_t count = run_function.as<Run>()(&console, nullptr, given.third);
  if (notes) name_detour.toggle();
  return count;
}

std::size_t take_round(void* first, void* second, const void* third) {
  given = {first, second, third};
  round_frame = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  run_detour.toggle();
  if (rounds_begun++ == hooks().number(round_key) && plan().mode != protocol::Mode::list) measure();
  std::size_t count = list();
  if (hooks().number(runs_rounds_key) != 0) {
    run_briefly();
    count = run_as_given();
  }
  run_detour.toggle();
  return count;
}

}  // namespace

extern "C" void tallygrind_hook_google_benchmark() {
  if (plan().mode == protocol::Mode::list) require_known_library();
  // From 1.9.3 the program starts itself again unless this is set. It acts only on later programs.
  ::personality(static_cast<unsigned long>(::personality(0xffffffff)) | ADDR_NO_RANDOMIZE);
  run_function =
      hooks().symbol(hooks().text(run_key) != nullptr ? run_key : run_without_filter_key);
  if (starts_at_main()) run_function = hooks().symbol(main_key);
  run_detour.install(run_function, reinterpret_cast<void*>(take_round));
}

}  // namespace tallygrind::google_benchmark
