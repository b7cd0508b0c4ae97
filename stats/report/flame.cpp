#include "stats/report/flame.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "stats/profile/components.hpp"
#include "stats/profile/name_table.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/profile/symbols.hpp"

namespace tallygrind::detail {
namespace {

constexpr std::uint32_t deepest = 300;

using Amounts = BothSides<double>;

Amounts times(const Amounts& a, const Amounts& b) { return {a[0] * b[0], a[1] * b[1]}; }

void add_to(Amounts& sum, const Amounts& more) {
  sum[0] += more[0];
  sum[1] += more[1];
}

class Flame {
 public:
  explicit Flame(const Tally& tally) : tally_(tally), nodes_(tally.entries.size() + 1) {
    link_without_cycles();
    share_out();
  }

  std::vector<Frame> frames(double smallest) && {
    const Amounts& whole = nodes_.back().size;
    smallest_ = times(whole, {smallest, smallest});
    add_callees(nodes_.back(), {1, 1}, 0);
    return std::move(frames_);
  }

 private:
  struct Call {
    std::uint32_t callee;
    /// First its cost, and then the fraction of the callee that is this caller's.
    Amounts share;
  };
  struct Node {
    std::vector<Call> calls;
    Amounts incoming{};
    Amounts inclusive{};
    /// Likewise but without signs: less its baseline, a self cost can be below zero.
    Amounts size{};
    enum class Visit : char { not_yet, open, done } visit = Visit::not_yet;
  };

  Amounts self_of(std::uint32_t entry) const {
    const BothSides<Cost>& cost = tally_.entries[entry].cost;
    return {static_cast<double>(cost[0]), static_cast<double>(cost[1])};
  }

  /// A baseline file has no costs of calls, so its functions go where the other side has them.
  Amounts weight_of(const Tally::Edge& edge) const {
    Amounts weight{};
    for (const std::size_t side : {0U, 1U}) {
      const std::size_t other = 1 - side;
      const bool borrows = !has_call_costs_[side] && has_call_costs_[other] &&
                           tally_.entries[edge.callee].present[other];
      const std::size_t from = borrows ? other : side;
      weight[side] =
          edge.present[from] ? static_cast<double>(std::max<Cost>(edge.cost[from], 1)) : 0;
    }
    return weight;
  }

  void link_without_cycles() {
    std::vector<double> surplus(tally_.entries.size());
    Graph callees(tally_.entries.size());
    for (const Tally::Edge& edge : tally_.edges) callees[edge.caller].push_back(edge.callee);
    const std::vector<std::uint32_t> circle = strong_components(callees).of_node;
    for (const Tally::Edge& edge : tally_.edges) {
      // A program's unnamed code calls the C library, which calls its `main`. With two programs,
      // that would lead from one to the other.
      const Tally::Entry& callee = tally_.entries[edge.callee];
      if (callee.name == unnamed_code && circle[edge.caller] == circle[edge.callee] &&
          callee.object != tally_.entries[edge.caller].object) {
        continue;
      }
      const Amounts weight = weight_of(edge);
      nodes_[edge.caller].calls.push_back({edge.callee, weight});
      surplus[edge.caller] += weight[0] + weight[1];
      surplus[edge.callee] -= weight[0] + weight[1];
    }
    // Those that spend more than their callers account for are where cycles are entered.
    std::vector<std::uint32_t> starts(tally_.entries.size());
    std::iota(starts.begin(), starts.end(), 0);
    std::ranges::stable_sort(starts, std::greater(),
                             [&](std::uint32_t entry) { return surplus[entry]; });
    for (const std::uint32_t start : starts) search_from(start);
  }

  /// Depth first, on a stack of our own: a profile's chains can be of any length.
  void search_from(std::uint32_t start) {
    std::vector<std::pair<std::uint32_t, std::size_t>> path;
    const auto enter = [&](std::uint32_t entry) {
      if (nodes_[entry].visit != Node::Visit::not_yet) return;
      nodes_[entry].visit = Node::Visit::open;
      std::erase_if(nodes_[entry].calls, [&](const Call& call) {
        return nodes_[call.callee].visit == Node::Visit::open;
      });
      std::ranges::stable_sort(nodes_[entry].calls, std::greater(),
                               [](const Call& call) { return call.share[0] + call.share[1]; });
      path.emplace_back(entry, 0);
    };
    for (enter(start); !path.empty();) {
      const auto [entry, next] = path.back();
      if (next < nodes_[entry].calls.size()) {
        ++path.back().second;
        enter(nodes_[entry].calls[next].callee);
      } else {
        nodes_[entry].visit = Node::Visit::done;
        callees_first_.push_back(entry);
        path.pop_back();
      }
    }
  }

  void share_out() {
    for (const Node& node : nodes_) {
      for (const Call& call : node.calls) add_to(nodes_[call.callee].incoming, call.share);
    }
    for (const std::uint32_t entry : callees_first_) {
      Node& node = nodes_[entry];
      node.inclusive = self_of(entry);
      node.size = {std::abs(node.inclusive[0]), std::abs(node.inclusive[1])};
      for (Call& call : node.calls) {
        const Amounts& whole = nodes_[call.callee].incoming;
        for (const std::size_t side : {0U, 1U}) call.share[side] /= std::max(whole[side], 1.0);
        count_in(node, call);
      }
      const Call from_outside{
          entry, {node.incoming[0] == 0 ? 1.0 : 0.0, node.incoming[1] == 0 ? 1.0 : 0.0}};
      count_in(nodes_.back(), nodes_.back().calls.emplace_back(from_outside));
    }
  }

  void count_in(Node& caller, const Call& call) const {
    add_to(caller.inclusive, times(call.share, nodes_[call.callee].inclusive));
    add_to(caller.size, times(call.share, nodes_[call.callee].size));
  }

  void add_callees(const Node& caller, const Amounts& fraction, std::uint32_t depth) {
    std::vector<Call> calls = caller.calls;
    std::ranges::stable_sort(calls, {}, [&](const Call& call) -> const std::string& {
      return tally_.entries[call.callee].name;
    });
    Amounts rest{};
    for (const Call& call : calls) {
      const Node& callee = nodes_[call.callee];
      const Amounts part = times(fraction, call.share);
      const Amounts size = times(part, callee.size);
      if (depth < deepest && (size[0] > smallest_[0] || size[1] > smallest_[1])) {
        frames_.push_back({call.callee, depth, times(part, self_of(call.callee))});
        add_callees(callee, part, depth + 1);
      } else {
        add_to(rest, times(part, callee.inclusive));
      }
    }
    if (rest != Amounts{}) frames_.push_back({no_index, depth, rest});
  }

  const Tally& tally_;
  BothSides<bool> has_call_costs_{has_call_costs(tally_.sides[0]->profile),
                                  has_call_costs(tally_.sides[1]->profile)};
  /// One for each entry, and last the root.
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> callees_first_;
  Amounts smallest_{};
  std::vector<Frame> frames_;
};

}  // namespace

std::string frame_label(const Tally::Entry& entry) {
  const bool needs_object = entry.name == unnamed_code && !entry.object.empty();
  return needs_object ? fmt::format("(unnamed code in {})", entry.object) : entry.name;
}

std::vector<Frame> flame_frames(const Tally& tally, double smallest) {
  return Flame(tally).frames(smallest);
}

}  // namespace tallygrind::detail
