#include "stats/result/upgrade.hpp"

#include <algorithm>
#include <array>

#include "stats/result/conditions.hpp"
#include "stats/sass/events.hpp"
#include "stats/sass/kernel.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

Scope scope_of(const CallgrindStats& counts, Context context) {
  if (counts.profile.events.at(0) == sass::instructions) return Scope::device_code;
  if (context["counted"] == "marked regions") return Scope::regions;
  if (context["counted"] == "the whole command") return Scope::whole_command;
  // Google Benchmark's loop has no baseline, and may have one iteration. A profile names no libc.
  const bool is_loop =
      counts.number > 1 || !counts.baseline_profile.functions.empty() || context.contains("libc");
  return is_loop ? Scope::loop : Scope::foreign_profile;
}

}  // namespace

WarningCode code_of_uncoded(std::string_view warning) {
  using enum WarningCode;
  static constexpr std::array<std::pair<std::string_view, WarningCode>, 8> by_start{
      {{"Left out of the count: the", incomplete},
       {"Left out of the count", child_processes},
       {"Debug symbols", missing_symbols},
       {"The interquartile", noisy_time},
       {"Unstable", unstable},
       {"The build was not cached", not_cached},
       {"The noise pattern", unused_noise},
       {"The statement runs less", optimised_away}}};
  for (const auto& [start, code] : by_start) {
    if (!warning.starts_with(start)) continue;
    // The call is named only if the counted statement made it.
    return code == child_processes && contains(warning, " through ") ? incomplete : code;
  }
  return other;
}

void upgrade_counts(Benchmark& benchmark) {
  CallgrindStats& counts = *benchmark.counts;
  counts.scope = scope_of(counts, benchmark.info.context);
  counts.complete = std::ranges::none_of(benchmark.info.warning_codes, [](const auto& warning) {
    return warning.second == WarningCode::incomplete;
  });
  if (counts.scope == Scope::device_code) {
    counts.own_events = sass::events();
    if (sass::has_bulk_copy(counts.profile)) benchmark.info.context.emplace(method_key, "1");
  } else if (counts.scope != Scope::foreign_profile) {
    benchmark.info.context.emplace(method_key, "1");
  }
}

}  // namespace tallygrind::detail
