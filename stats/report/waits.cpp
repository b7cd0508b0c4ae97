#include "stats/report/waits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace tallygrind::detail {

Waits::Waits(const Tally& functions, const std::string& event) {
  const auto is_recorded = [&](const CycleCause& cause) {
    return std::ranges::all_of(functions.sides, [&](const CallgrindStats* side) {
      return side->profile.find_event(cause.event).has_value();
    });
  };
  if (event != modelled_cycles_event || !std::ranges::all_of(cycle_causes, is_recorded)) return;
  least_ = functions.sides[1]->total(event) / 100;
  for (const CycleCause& cause : cycle_causes) {
    lines_.emplace_back(functions, std::string(cause.event));
  }
}

Waits::ByLine Waits::of(std::uint32_t entry) {
  std::map<LineMap::Place, std::array<Cost, cycle_causes.size()>> costs;
  for (std::size_t cause = 0; cause < lines_.size(); ++cause) {
    for (const auto& [place, line] : lines_[cause].of(entry)) {
      costs[place].at(cause) = line.with_calls()[1];
    }
  }
  ByLine words;
  for (const auto& [place, causes] : costs) {
    const Cost all = std::accumulate(causes.begin(), causes.end(), Cost{0});
    if (all <= least_) continue;
    const auto most = static_cast<std::size_t>(std::ranges::max_element(causes) - causes.begin());
    is_named_.at(most) = true;
    words[place] = fmt::format("{} {:3}%", cycle_causes.at(most).name, 100 * causes.at(most) / all);
  }
  return words;
}

std::string Waits::advice() const {
  std::string text;
  for (std::size_t cause = 0; cause < cycle_causes.size(); ++cause) {
    if (!is_named_.at(cause)) continue;
    text += fmt::format("\n{}: {}", cycle_causes.at(cause).name, cycle_causes.at(cause).advice);
  }
  return text.empty() ? text : text + "\n";
}

}  // namespace tallygrind::detail
