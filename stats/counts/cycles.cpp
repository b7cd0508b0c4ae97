#include "stats/counts/cycles.hpp"

#include "stats/profile/rewrite.hpp"

namespace tallygrind::detail {

void keep_cycles_positive(CallgrindStats& stats) {
  Profile& baseline = stats.baseline_profile;
  const std::optional<std::size_t> sum = baseline.find_event(modelled_cycles_event);
  if (!sum) return;
  for (const CycleCause& cause : cycle_causes) {
    if (stats.per_iteration(cause.event) >= 0) continue;
    const std::size_t event = baseline.find_event(cause.event).value();
    const double share = static_cast<double>(stats.denoised(cause.event)) /
                         static_cast<double>(stats.denoised_baseline(cause.event));
    for_all_costs(baseline, [&](Costs& costs) {
      const auto lowered = static_cast<Cost>(static_cast<double>(costs[event]) * share);
      costs.set(*sum, costs[*sum] - costs[event] + lowered);
      costs.set(event, lowered);
    });
  }
}

}  // namespace tallygrind::detail
