#include "stats/compare/explanation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "stats/profile/checked_sum.hpp"
#include "stats/profile/symbols.hpp"

namespace tallygrind::detail {
namespace {

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : parents_(size) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  std::uint32_t root(std::uint32_t item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }
  void join(std::uint32_t a, std::uint32_t b) { parents_[root(a)] = root(b); }

 private:
  std::vector<std::uint32_t> parents_;
};

bool may_be_inlining(const Tally& tally, const Tally::Edge& edge) {
  if (edge.present[0] == edge.present[1]) return false;
  const Tally::Entry& caller = tally.entries[edge.caller];
  const Tally::Entry& callee = tally.entries[edge.callee];
  if (caller.name == unnamed_code || callee.name == unnamed_code) return false;
  // Towards the build without the call, the callee shrinks and the caller grows, unless it is
  // itself gone into its own caller.
  const std::size_t inlined_side = edge.present[0] ? 1 : 0;
  const double towards = inlined_side == 1 ? 1 : -1;
  const bool caller_absorbs = towards * tally.delta(edge.caller) > 0;
  const bool caller_is_gone_too = !caller.present[inlined_side] && caller.object == callee.object;
  return towards * tally.delta(edge.callee) < 0 && (caller_absorbs || caller_is_gone_too);
}

bool amounts_match(const std::vector<DiffRow>& rows) {
  double gained = 0;
  double lost = 0;
  for (const DiffRow& row : rows) (row.cost.delta > 0 ? gained : lost) += std::abs(row.cost.delta);
  return gained <= 2 * lost && lost <= 2 * gained;
}

}  // namespace

std::vector<DiffRow> rows_net_of_inlining(const Tally& tally) {
  DisjointSets sets(tally.entries.size());
  std::vector<bool> is_callee(tally.entries.size());
  for (const Tally::Edge& edge : tally.edges) {
    if (!may_be_inlining(tally, edge)) continue;
    sets.join(edge.callee, edge.caller);
    is_callee[edge.callee] = true;
  }
  std::map<std::uint32_t, std::vector<std::uint32_t>> groups;
  for (std::uint32_t i = 0; i < tally.entries.size(); ++i) {
    if (tally.delta(i) != 0) groups[sets.root(i)].push_back(i);
  }

  std::vector<DiffRow> rows;
  for (const auto& [root, members] : groups) {
    std::vector<DiffRow> parts;
    for (const std::uint32_t member : members) parts.push_back(tally.row(tally.entries[member]));
    if (!amounts_match(parts)) {
      rows.insert(rows.end(), std::move_iterator(parts.begin()), std::move_iterator(parts.end()));
      continue;
    }
    Tally::Entry net = tally.entries[std::ranges::min(members, {}, [&](std::uint32_t member) {
      return std::tuple<bool, double, std::string_view>(
          is_callee[member], -std::abs(tally.delta(member)), tally.entries[member].name);
    })];
    net.cost = {};
    for (const std::uint32_t member : members) {
      for (const std::size_t side : {0U, 1U}) {
        net.cost[side] = checked_sum(net.cost[side], tally.entries[member].cost[side]);
      }
    }
    sort_rows(parts);
    rows.push_back(tally.row(net));
    rows.back().inlining = std::move(parts);
  }
  sort_rows(rows);
  return rows;
}

std::vector<std::string> call_path_to(const Tally& tally, const DiffRow& row) {
  const auto target = std::ranges::find_if(tally.entries, [&](const Tally::Entry& entry) {
    return entry.name == row.name && entry.object == row.object;
  });
  if (target == tally.entries.end()) return {};
  const std::size_t side = target->present[1] ? 1 : 0;
  const auto weight = [&](const Tally::Edge& edge) {
    const double delta = per_iteration(edge.cost, tally.sides).delta;
    return std::pair(row.cost.delta > 0 ? delta : -delta, edge.cost[side]);
  };
  std::vector<std::string> path;
  std::set<std::uint32_t> visited;
  for (auto current = static_cast<std::uint32_t>(target - tally.entries.begin());;) {
    visited.insert(current);
    path.push_back(tally.entries[current].name);
    const Tally::Edge* best = nullptr;
    for (const Tally::Edge& edge :
         std::ranges::equal_range(tally.edges, current, {}, &Tally::Edge::callee)) {
      if (edge.present[side] && !visited.contains(edge.caller) &&
          (best == nullptr || weight(edge) > weight(*best))) {
        best = &edge;
      }
    }
    if (best == nullptr) break;
    current = best->caller;
  }
  if (path.size() == 1) return {};
  std::ranges::reverse(path);
  return path;
}

}  // namespace tallygrind::detail
