#include "stats/compare/net_of_inlining.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "stats/profile/checked_sum.hpp"
#include "stats/profile/sites.hpp"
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

/// Where debug information says what was inlined into the user's code, nothing is guessed. It is
/// not kept for what a library's templates inline among themselves.
class InliningFacts {
 public:
  explicit InliningFacts(const Tally& tally) : tally_(tally) {
    if (!both_know_inlining(tally.sides)) return;
    const InlinedNames names{&tally.sides[0]->profile, &tally.sides[1]->profile};
    for (const std::size_t side : {0U, 1U}) {
      const Profile& profile = tally.sides[side]->profile;
      for (const Profile::Frame& frame : profile.frames) {
        if (frame.outer && frame.is_own) inlined_[side].insert(names.of(profile, frame));
      }
      for (std::size_t i = 0; i < profile.functions.size(); ++i) {
        for (const Profile::Site& site : profile.functions[i].sites) {
          const Profile::Frame& frame = profile.frames[site.frame];
          if (!frame.outer && frame.is_own) described_.insert(tally.entry_of[side][i]);
        }
      }
    }
  }

  bool rule_out(const Tally::Edge& edge) const {
    return described_.contains(edge.callee) && !is_inlined(edge);
  }
  /// The side without the call has the callee only inlined.
  bool confirm(const Tally::Edge& edge) const {
    return !tally_.entries[edge.callee].present[edge.present[0] ? 1 : 0] && is_inlined(edge);
  }

 private:
  bool is_inlined(const Tally::Edge& edge) const {
    return inlined_[edge.present[0] ? 1 : 0].contains(tally_.entries[edge.callee].name);
  }

  const Tally& tally_;
  std::set<std::uint32_t> described_;
  BothSides<std::set<std::string>> inlined_;
};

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
  const InliningFacts facts(tally);
  for (const Tally::Edge& edge : tally.edges) {
    if (!facts.confirm(edge) && (!may_be_inlining(tally, edge) || facts.rule_out(edge))) continue;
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

}  // namespace tallygrind::detail
