#include "harness/google_benchmark/preload/flags.hpp"

#include <cstdlib>

#include "collector/runtime/hooking/directions.hpp"
#include "collector/runtime/hooking/foreign_string.hpp"
#include "harness/google_benchmark/preload/library.hpp"
#include "harness/google_benchmark/records.hpp"

namespace tallygrind::google_benchmark {
namespace {

using namespace runtime;

void* variable_of(Symbol flag, std::size_t size) {
  library.require(flag.size == size, "the variables of its flags");
  return flag.address;
}

template <typename Value>
void set(const char* key, Value value) {
  hooks().for_each_symbol(
      key, [&](Symbol flag) { *static_cast<Value*>(variable_of(flag, sizeof(Value))) = value; });
}

void set_text(const char* key, const char* text) {
  hooks().for_each_symbol(key, [&](Symbol flag) {
    ForeignString::make_at(variable_of(flag, ForeignString::size_in_memory()), text);
  });
}

/// Before version 1.8 it is a number. `seconds` is as in "2000e-9s", which no locale alters.
void set_least_time(const char* seconds) {
  if (hooks().symbol(min_time_key).size > sizeof(double) || hooks().symbol(parse_time_key)) {
    set_text(min_time_key, seconds);
  } else {
    set(min_time_key, static_cast<double>(std::strtol(seconds, nullptr, 10)) * 1e-9);
  }
}

}  // namespace

void only_list() {
  set(list_key, true);
  set_text(report_key, "/dev/null");
}

void run_briefly() {
  set(list_key, false);
  set_least_time("0s");
}

void run_plainly() {
  run_briefly();
  // The library would run each case once more for each of these.
  hooks().for_each_symbol(register_manager_key,
                          [](Symbol function) { function.as<void(void*)>()(nullptr); });
  set<void*>(manager_key, nullptr);
  set(extra_key, false);
  set(warm_up_key, 0.0);
  set(repetitions_key, 2);
  set_text(filter_key, matching_name);
  set_text(perf_counters_key, "");
  // A program that brings its own reporter for a file wants one named.
  set_text(report_key, hooks().number(starts_at_main_key) != 0 ? "/dev/null" : "");
}

void time_with(const char* seconds, int repetitions, const char* report) {
  set_least_time(seconds);
  set(repetitions_key, repetitions);
  set_text(report_format_key, "json");
  set_text(report_key, report);
}

}  // namespace tallygrind::google_benchmark
