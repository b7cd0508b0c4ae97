#include "stats/compare/cycle_reasons.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "stats/counts/cycles.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// Zeros if it was not recorded.
Change change_of(const BenchmarkDiff& diff, std::string_view event) {
  const auto found = std::ranges::find(diff.events, event, &EventChange::event);
  return found == diff.events.end() ? Change() : found->judged();
}

double relative(const BenchmarkDiff& diff, std::string_view event) {
  const Change change = change_of(diff, event);
  return change.delta / std::max(change.before, 1.0);
}

}  // namespace

bool cycles_disagree(const BenchmarkDiff& diff) {
  // The model cannot tell smaller changes apart.
  constexpr double clear = 0.1;
  const double cycles = relative(diff, modelled_cycles_event);
  return std::abs(cycles) > clear &&
         std::copysign(1.0, cycles) * relative(diff, instructions_event) < 0.01;
}

std::string cycles_against_instructions(const BenchmarkDiff& diff) {
  const double cycles = relative(diff, modelled_cycles_event);
  const CycleCause reason = std::ranges::max(cycle_causes, {}, [&](const CycleCause& one) {
    return cycles * change_of(diff, one.event).delta;
  });
  double count = 0;
  for (const std::string_view event : split(reason.counted)) count += change_of(diff, event).delta;
  return fmt::format("{} instructions, but {} cycles, mostly for {} {}",
                     signed_percent(relative(diff, instructions_event)), signed_percent(cycles),
                     signed_amount(std::abs(count) < 10 ? count : std::round(count)), reason.words);
}

std::string note_on_cycles(const BenchmarkDiff& diff) {
  return fmt::format("Instructions and cycles disagree: {}.", cycles_against_instructions(diff));
}

}  // namespace tallygrind::detail
