#include "stats/profile/inclusive.hpp"

#include <algorithm>

#include "stats/profile/components.hpp"

namespace tallygrind::detail {

void clamp_costs(Costs& costs, const Costs& floor, const Costs& bound) {
  for (std::size_t event = 0; event < costs.size(); ++event) {
    if (costs[event] > bound[event]) costs.set(event, std::max(floor[event], bound[event]));
  }
}

void compute_inclusive(Profile& profile) {
  std::vector<Profile::Function>& functions = profile.functions;
  const std::vector<std::uint32_t> cycle = strong_components(profile).of_node;
  std::vector<Costs> cycle_cost(functions.size());
  for (std::size_t i = 0; i < functions.size(); ++i) {
    Profile::Function& function = functions[i];
    function.inclusive = function.self;
    cycle_cost[cycle[i]] += function.self;
    for (const Profile::Call& call : function.callees) {
      if (call.callee != i) function.inclusive += call.inclusive;
      if (cycle[call.callee] != cycle[i]) cycle_cost[cycle[i]] += call.inclusive;
    }
  }
  const Costs total = profile.total();
  for (std::size_t i = 0; i < functions.size(); ++i) {
    clamp_costs(functions[i].inclusive, functions[i].self, cycle_cost[cycle[i]]);
    clamp_costs(functions[i].inclusive, functions[i].self, total);
  }
}

}  // namespace tallygrind::detail
