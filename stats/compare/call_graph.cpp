#include "stats/compare/call_graph.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "stats/profile/name_table.hpp"
#include "stats/profile/rewrite.hpp"

namespace tallygrind::detail {

CallGraph::CallGraph(const Tally& functions, const std::string& event)
    : tally_(functions), into_(functions.entries.size()), out_of_(functions.entries.size()) {
  calls_.reserve(tally_.edges.size());
  for (const Tally::Edge& edge : tally_.edges) {
    into_[edge.callee].push_back(static_cast<std::uint32_t>(calls_.size()));
    out_of_[edge.caller].push_back(static_cast<std::uint32_t>(calls_.size()));
    const Change cost = per_iteration(edge.cost, tally_.sides);
    calls_.push_back({edge.caller, edge.callee, edge.present, {cost.before, cost.after}});
  }
  for (const std::size_t side : {0U, 1U}) {
    is_estimated_[side] = !calls_.empty() && !has_call_costs(tally_.sides[side]->profile);
    if (!is_estimated_[side]) count_calls(side);
  }
  for (const std::size_t side : {0U, 1U}) {
    if (!is_estimated_[side]) continue;
    estimate_costs(side, event);
    estimate_counts(side);
  }
}

std::optional<std::uint32_t> CallGraph::find(std::uint32_t caller, std::uint32_t callee) const {
  if (callee == no_index) return std::nullopt;
  const auto caller_of = [&](std::uint32_t call) { return calls_[call].caller; };
  const auto found = std::ranges::lower_bound(into_[callee], caller, {}, caller_of);
  if (found == into_[callee].end() || caller_of(*found) != caller) return std::nullopt;
  return *found;
}

void CallGraph::count_calls(std::size_t side) {
  const CallgrindStats& stats = *tally_.sides[side];
  const std::vector<std::uint32_t>& entries = tally_.entry_of[side];
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Profile::Function& function = stats.profile.functions[i];
    for (const Profile::Call& call : function.callees) {
      const std::optional<std::uint32_t> index = find(entries[i], entries[call.callee]);
      if (!index) continue;
      calls_[*index].count[side] += static_cast<double>(call.count);
      if (call.count == 0) calls_[*index].is_counted = false;
    }
    for (const Profile::Site& site : function.sites) {
      if (!site.callee || site.count != 0) continue;
      if (const auto index = find(entries[i], entries[*site.callee])) {
        calls_[*index].is_counted = false;
      }
    }
  }
  for (Call& call : calls_) call.count[side] /= static_cast<double>(stats.number);
}

double CallGraph::cost_of(const std::vector<std::uint32_t>& calls, std::size_t side) const {
  double sum = 0;
  for (const std::uint32_t call : calls) sum += calls_[call].cost[side];
  return sum;
}

/// A function's calls in cost as much more or less than the other side's as its inclusive cost
/// does, and likewise its calls out. Only ratios will do, since the calls within a recursion add up
/// to more than its cost. Starting from the other side's costs, each sum is scaled to fit in turn.
void CallGraph::estimate_costs(std::size_t side, const std::string& event) {
  constexpr int rounds = 60;
  const std::vector<BothSides<Cost>> whole = inclusive_costs(tally_, event);
  const auto scaled = [&](const std::vector<std::uint32_t>& calls, const BothSides<Cost>& costs) {
    const Change figure = per_iteration(costs, tally_.sides);
    const BothSides<double> figures{figure.before, figure.after};
    const double other = cost_of(calls, 1 - side);
    return other > figures[1 - side] && figures[1 - side] > 0
               ? figures[side] * other / figures[1 - side]
               : figures[side] - (other > 0 ? figures[1 - side] - other : 0);
  };
  std::vector<double> inclusive;
  std::vector<double> outgoing;
  for (std::size_t entry = 0; entry < whole.size(); ++entry) {
    const BothSides<Cost>& self = tally_.entries[entry].cost;
    inclusive.push_back(scaled(into_[entry], whole[entry]));
    outgoing.push_back(
        scaled(out_of_[entry], {whole[entry][0] - self[0], whole[entry][1] - self[1]}));
  }
  for (Call& call : calls_) {
    const double other = call.cost[1 - side];
    if (call.present[side]) call.cost[side] = other > 0 ? other : inclusive[call.callee];
  }
  const auto fit = [&](const std::vector<std::uint32_t>& calls, double wanted) {
    const double sum = cost_of(calls, side);
    if (sum <= 0 || wanted <= 0) return;
    for (const std::uint32_t call : calls) calls_[call].cost[side] *= wanted / sum;
  };
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t entry = 0; entry < into_.size(); ++entry) fit(out_of_[entry], outgoing[entry]);
    for (std::size_t entry = 0; entry < into_.size(); ++entry) fit(into_[entry], inclusive[entry]);
  }
}

/// The callers that both sides have keep their shares of a function's calls.
void CallGraph::estimate_counts(std::size_t side) {
  for (std::size_t entry = 0; entry < into_.size(); ++entry) {
    const Change figure = per_iteration(tally_.entries[entry].calls, tally_.sides);
    const BothSides<double> calls{figure.before, figure.after};
    double unlisted = calls[1 - side];
    for (const std::uint32_t index : into_[entry]) unlisted -= calls_[index].count[1 - side];
    // Those are its calls of itself. If there are more or fewer, it is not known whose.
    const bool is_known = is_estimated_[1 - side] || unlisted < 1e-6 || figure.delta == 0;
    const double all = std::max(calls[side] - (is_estimated_[1 - side] ? 0 : unlisted), 0.0);
    const double cost = cost_of(into_[entry], side);
    double left = all;
    double other = 0;
    for (const std::uint32_t index : into_[entry]) {
      Call& call = calls_[index];
      if (!call.present[side]) continue;
      call.is_counted = call.is_counted && is_known;
      other += call.count[1 - side];
      if (call.count[1 - side] != 0 || cost <= 0) continue;
      left -= call.count[side] = all * call.cost[side] / cost;
    }
    for (const std::uint32_t index : into_[entry]) {
      Call& call = calls_[index];
      if (!call.present[side] || call.count[1 - side] == 0) continue;
      call.count[side] = left * call.count[1 - side] / other;
    }
  }
}

// A caller's part is by how much its calls got dearer for as many of them. Where that is not all
// layout, the rest is left with those whose calls moved that way.
void CallGraph::set_aside(std::vector<double> layout, const Components& circles) {
  for (const std::vector<std::uint32_t>& circle : circles.members) {
    double whole = 0;
    for (const std::uint32_t entry : circle) whole += layout[entry];
    if (whole == 0) continue;
    std::vector<Call*> incoming;
    double rest = -whole;
    for (const std::uint32_t entry : circle) {
      for (const std::uint32_t index : into_[entry]) {
        Call& call = calls_[index];
        if (circles.of_node[call.caller] == circles.of_node[entry]) continue;
        const auto [before, after] = call.count;
        if (const double common = std::min(before, after); call.is_counted && common > 0) {
          call.layout = common * (call.cost[1] / after - call.cost[0] / before);
        } else if (call.present[0] && call.present[1]) {
          call.layout = call.delta();
        }
        rest += call.layout;
        incoming.push_back(&call);
      }
    }
    // The cost itself decides only where none has moved that way.
    const auto weight = [&](const Call* call) {
      return std::max(std::copysign(1.0, rest) * call->layout, 0.0) + 1e-9 * call->cost[1];
    };
    double weights = 0;
    for (const Call* const call : incoming) weights += weight(call);
    for (Call* const call : incoming) {
      if (weights > 0) call->layout -= rest * weight(call) / weights;
      call->cost[1] -= call->layout;
      layout[call->caller] += call->layout;
    }
  }
}

std::vector<std::string> CallGraph::path_through(std::uint32_t entry, double direction) const {
  const std::size_t side = tally_.entries[entry].present[1] ? 1 : 0;
  std::deque<std::uint32_t> path{entry};
  const auto whole = [&](std::uint32_t function) {
    const Change self = per_iteration(tally_.entries[function].cost, tally_.sides);
    return std::max(cost_of(into_[function], side),
                    cost_of(out_of_[function], side) + (side == 1 ? self.after : self.before));
  };
  // At least this much ran along all of the path. A call extends it if the rest of the cost of the
  // function at that end is too little to hold it.
  double proven = whole(entry);
  const auto extend = [&](std::uint32_t end, const std::vector<std::uint32_t>& calls,
                          std::uint32_t Call::* far, double least) -> std::optional<std::uint32_t> {
    const Call* best = nullptr;
    const auto weight = [&](const Call& call) {
      return std::pair(direction * call.delta(), call.cost[side]);
    };
    for (const std::uint32_t index : calls) {
      const Call& call = calls_[index];
      if (!call.present[side] || std::ranges::count(path, call.*far) != 0) continue;
      if (best == nullptr || weight(call) > weight(*best)) best = &call;
    }
    if (best == nullptr || weight(*best).first <= least) return std::nullopt;
    const bool is_only_caller = far == &Call::caller && calls.size() == 1 && path.size() == 1;
    const double left = proven - (whole(end) - best->cost[side]);
    if (is_estimated_[side] ? !is_only_caller : left <= 1e-9 * whole(end)) return std::nullopt;
    proven = left;
    return best->*far;
  };
  while (const auto caller = extend(path.front(), into_[path.front()], &Call::caller, -HUGE_VAL)) {
    path.push_front(*caller);
  }
  while (const auto callee = extend(path.back(), out_of_[path.back()], &Call::callee,
                                    std::max(direction * tally_.delta(path.back()), 0.0))) {
    path.push_back(*callee);
  }
  std::vector<std::string> names;
  names.reserve(path.size());
  for (const std::uint32_t function : path) names.push_back(tally_.entries[function].name);
  return names.size() > 1 ? names : std::vector<std::string>();
}

}  // namespace tallygrind::detail
