#include <algorithm>
#include <tallygrind/callgrind_stats.hpp>
#include <tallygrind/error.hpp>

#include "stats/counts/events.hpp"
#include "stats/counts/noise.hpp"
#include "stats/profile/rewrite.hpp"

namespace tallygrind {
namespace {

Cost self_sum(const Profile& profile, std::string_view event,
              const std::vector<std::string>* noise) {
  if (profile.events.empty()) return 0;
  const std::size_t index = detail::require_event(profile, event);
  return (noise == nullptr ? profile.total() : detail::totals_of(profile, *noise).denoised)[index];
}

}  // namespace

bool CallgrindStats::SecondPass::operator==(const SecondPass& other) const {
  return counts && other.counts ? *counts == *other.counts : counts == other.counts;
}

Cost CallgrindStats::total(std::string_view event) const {
  return self_sum(profile, event, nullptr);
}

Cost CallgrindStats::denoised(std::string_view event) const {
  return self_sum(profile, event, &noise);
}

Cost CallgrindStats::baseline(std::string_view event) const {
  return self_sum(baseline_profile, event, nullptr);
}

Cost CallgrindStats::denoised_baseline(std::string_view event) const {
  return self_sum(baseline_profile, event, &noise);
}

double CallgrindStats::per_iteration(std::string_view event) const {
  return static_cast<double>(denoised(event) - denoised_baseline(event)) /
         static_cast<double>(number);
}

bool CallgrindStats::stable() const {
  return std::ranges::all_of(varying, [&](const Variation& function) {
    return detail::is_noise(function.name, function.object, noise);
  });
}

FunctionCounts CallgrindStats::stats(const CountView& view) const {
  const std::size_t event = detail::require_event(profile, view.event);
  if (view.inclusive) detail::require_calls(profile);
  std::vector<FunctionCount> rows;
  for (const Profile::Function& function : profile.functions) {
    const std::string& object = profile.objects[function.object];
    if (view.denoise && detail::is_noise(function.name, object, noise)) continue;
    const Cost count = (view.inclusive ? function.inclusive : function.self)[event];
    rows.push_back(
        {function.name, object, static_cast<double>(count), static_cast<double>(function.calls)});
  }
  return FunctionCounts(std::move(rows), view.inclusive);
}

FunctionCounts CallgrindStats::noisy_symbols() const {
  return stats().filter(
      [&](const FunctionCount& row) { return detail::is_noise(row.name, row.object, noise); });
}

FunctionCounts CallgrindStats::delta(const CallgrindStats& other, const CountView& view) const {
  if (number != other.number) {
    throw UsageError(
        fmt::format("delta subtracts totals, but one side ran {} iterations and the other {}. "
                    "Divide each side's stats() by its number.",
                    number, other.number));
  }
  CountView named = view;
  if (named.event.empty() && !profile.events.empty()) named.event = profile.events.front();
  return as_standardized().stats(named) - other.as_standardized().stats(named);
}

CallgrindStats CallgrindStats::as_standardized() const {
  CallgrindStats standard = *this;
  standard.profile = detail::standardized(profile);
  standard.baseline_profile = detail::standardized(baseline_profile);
  return standard;
}

}  // namespace tallygrind
