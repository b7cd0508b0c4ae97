#include "stats/profile/inclusive.hpp"

#include <algorithm>

#include "stats/profile/name_table.hpp"

namespace tallygrind::detail {
namespace {

/// For each function, one member of its strongly connected component. Tarjan's algorithm, with an
/// explicit stack because call chains can be deeper than ours.
std::vector<std::uint32_t> find_cycles(const std::vector<Profile::Function>& functions) {
  struct Frame {
    std::uint32_t function;
    std::uint32_t order;
    std::size_t next_call = 0;
  };
  std::vector<std::uint32_t> cycle(functions.size(), no_index);
  std::vector<std::uint32_t> lowest(functions.size(), no_index);
  std::vector<std::uint32_t> open;
  std::vector<Frame> path;
  std::uint32_t visited = 0;
  const auto enter = [&](std::uint32_t function) {
    lowest[function] = visited;
    path.push_back({function, visited++});
    open.push_back(function);
  };
  for (std::uint32_t root = 0; root < functions.size(); ++root) {
    if (lowest[root] == no_index) enter(root);
    while (!path.empty()) {
      Frame& frame = path.back();
      const std::uint32_t current = frame.function;
      if (frame.next_call < functions[current].callees.size()) {
        const std::uint32_t callee = functions[current].callees[frame.next_call].callee;
        if (lowest[callee] == no_index) {
          enter(callee);
          continue;
        }
        if (cycle[callee] == no_index) lowest[current] = std::min(lowest[current], lowest[callee]);
        ++frame.next_call;
        continue;
      }
      for (; lowest[current] == frame.order && cycle[current] == no_index; open.pop_back()) {
        cycle[open.back()] = current;
      }
      path.pop_back();
    }
  }
  return cycle;
}

}  // namespace

void clamp_costs(Costs& costs, const Costs& floor, const Costs& bound) {
  for (std::size_t event = 0; event < costs.size(); ++event) {
    if (costs[event] > bound[event]) costs.set(event, std::max(floor[event], bound[event]));
  }
}

void compute_inclusive(Profile& profile) {
  std::vector<Profile::Function>& functions = profile.functions;
  const std::vector<std::uint32_t> cycle = find_cycles(functions);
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
