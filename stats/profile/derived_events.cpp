#include "stats/profile/derived_events.hpp"

#include <algorithm>
#include <cmath>

#include "stats/profile/checked_sum.hpp"
#include "stats/profile/components.hpp"
#include "stats/profile/inclusive.hpp"

namespace tallygrind::detail {
namespace {

void add_to(Costs& costs, std::size_t event, Cost more) {
  if (more != 0) costs.set(event, checked_sum(costs[event], more));
}

void add_self_costs(Profile& profile, const Code& code, std::size_t first) {
  const auto key = [](const Profile::Line& line) { return std::pair(line.file, line.number); };
  for (const auto& [place, self] : code.instructions) {
    if (self.size() <= first) continue;
    Profile::Function& function = profile.functions[place.function];
    const Profile::Line wanted{place.file, place.line};
    auto line = std::ranges::lower_bound(function.lines, key(wanted), {}, key);
    if (line == function.lines.end() || key(*line) != key(wanted)) {
      line = function.lines.insert(line, wanted);
    }
    for (std::size_t event = first; event < self.size(); ++event) {
      add_to(function.self, event, self[event]);
      add_to(line->self, event, self[event]);
    }
  }
}

/// Callees first. Functions that call each other in a circle share one rate.
void share_among_calls(Profile& profile, Code& code, const Components& circles, std::size_t event,
                       const std::vector<std::size_t>& drivers) {
  const auto driven = [&](const Costs& costs) {
    double sum = 0;
    for (const std::size_t driver : drivers) sum += static_cast<double>(costs[driver]);
    return sum;
  };
  std::vector<double> rates;
  for (const std::vector<std::uint32_t>& members : circles.members) {
    double cost = 0;
    double driver = 0;
    for (const std::uint32_t member : members) {
      const Profile::Function& function = profile.functions[member];
      cost += static_cast<double>(function.self[event]);
      driver += driven(function.self);
      for (const Profile::Call& call : function.callees) {
        if (circles.of_node[call.callee] == rates.size()) continue;
        cost += rates[circles.of_node[call.callee]] * driven(call.inclusive);
        driver += driven(call.inclusive);
      }
    }
    rates.push_back(driver > 0 ? cost / driver : 0);
  }
  for (auto& [place, call, target] : code.calls) {
    const Cost cost = std::llround(rates[circles.of_node[call.callee]] * driven(call.inclusive));
    add_to(call.inclusive, event, cost);
    add_to(std::ranges::lower_bound(profile.functions[place.function].callees, call.callee, {},
                                    &Profile::Call::callee)
               ->inclusive,
           event, cost);
  }
}

}  // namespace

void add_derived_events(Profile& profile, Code& code, const std::vector<DerivedEvent>& events) {
  add_self_costs(profile, code, profile.events.size());
  const Components circles = strong_components(profile);
  for (const DerivedEvent& event : events) {
    std::vector<std::size_t> drivers;
    for (const std::string& driver : event.drivers) {
      if (const auto index = profile.find_event(driver)) drivers.push_back(*index);
    }
    share_among_calls(profile, code, circles, profile.events.size(), drivers);
    profile.events.push_back(event.name);
  }
  compute_inclusive(profile);
}

}  // namespace tallygrind::detail
