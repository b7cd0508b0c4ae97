#include "stats/cycles/loops.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "stats/profile/components.hpp"

namespace tallygrind::detail {
namespace {

using Kind = Operation::Kind;
using Indexes = std::vector<std::uint32_t>;

constexpr int deepest_nesting = 8;
constexpr int most_laps_of_a_loop = 64;

class LapFinder {
 public:
  explicit LapFinder(const std::vector<Step>& steps) : steps_(steps) {
    split_into_blocks();
    for (Block& block : blocks_) link(block);
  }

  std::vector<Lap> find() && {
    Indexes all(blocks_.size());
    std::iota(all.begin(), all.end(), 0);
    find_loops(all, 0);
    return std::move(laps_);
  }

 private:
  struct Edge {
    std::uint32_t target;
    double runs;
    double unclaimed = runs;
  };
  struct Block {
    std::uint32_t first;
    std::uint32_t last;
    std::vector<Edge> edges{};
  };

  bool falls_through(std::uint32_t index) const {
    const Step& step = steps_[index];
    return index + 1 < steps_.size() && step.operation->kind != Kind::jump &&
           step.operation->kind != Kind::ret &&
           steps_[index + 1].address == step.address + step.operation->length;
  }

  void split_into_blocks() {
    std::set<std::uint64_t> targets;
    for (const Step& step : steps_) {
      for (const auto& [target, taken] : step.jumps) targets.insert(target);
    }
    for (std::uint32_t i = 0; i < steps_.size(); ++i) {
      if (i == 0 || targets.contains(steps_[i].address) || !falls_through(i - 1) ||
          !steps_[i - 1].jumps.empty()) {
        block_at_[steps_[i].address] = static_cast<std::uint32_t>(blocks_.size());
        blocks_.push_back({i, i});
      }
      blocks_.back().last = i;
    }
  }

  void link(Block& block) const {
    const Step& last = steps_[block.last];
    double not_taken = last.runs;
    for (const auto& [target, taken] : last.jumps) {
      not_taken -= taken;
      if (block_at_.contains(target)) block.edges.push_back({block_at_.at(target), taken});
    }
    if (!falls_through(block.last) || not_taken <= 0) return;
    const Step& next = steps_[block.last + 1];
    block.edges.push_back({block_at_.at(next.address), std::min(not_taken, next.runs)});
  }

  /// `region` is sorted. A loop without its head holds its inner loops.
  void find_loops(const Indexes& region, int depth) {
    Graph graph(region.size());
    for (std::size_t i = 0; i < region.size(); ++i) {
      for (const Edge& edge : blocks_[region[i]].edges) {
        const auto target = std::ranges::lower_bound(region, edge.target);
        if (target == region.end() || *target != edge.target) continue;
        graph[i].push_back(static_cast<std::uint32_t>(target - region.begin()));
      }
    }
    for (Indexes& loop : strong_components(graph).members) {
      if (loop.size() == 1 && std::ranges::count(graph[loop[0]], loop[0]) == 0) continue;
      for (std::uint32_t& member : loop) member = region[member];
      std::ranges::sort(loop);
      take_apart(loop, depth);
    }
  }

  void take_apart(const Indexes& loop, int depth) {
    std::map<std::uint32_t, double> entries;
    for (const std::uint32_t block : loop) entries[block] = steps_[blocks_[block].first].runs;
    for (const std::uint32_t block : loop) {
      for (const Edge& edge : blocks_[block].edges) {
        if (entries.contains(edge.target)) entries[edge.target] -= edge.runs;
      }
    }
    const std::uint32_t head =
        std::ranges::max(loop, {}, [&](std::uint32_t block) { return entries[block]; });
    Indexes body = loop;
    std::erase(body, head);
    if (depth < deepest_nesting) find_loops(body, depth + 1);
    const double in_a_row = steps_[blocks_[head].first].runs / std::max(entries[head], 1.0);
    for (int i = 0; i < most_laps_of_a_loop; ++i) {
      const std::vector<Edge*> way = way_round(head, body);
      if (way.empty()) break;
      claim(way, in_a_row);
    }
  }

  /// Depth first, by the edges that have most runs left. Empty if there is no way.
  std::vector<Edge*> way_round(std::uint32_t head, const Indexes& body) {
    std::set<std::uint32_t> unvisited(body.begin(), body.end());
    std::vector<Edge*> way;
    while (way.empty() || way.back()->target != head) {
      Edge* best = nullptr;
      for (Edge& edge : blocks_[way.empty() ? head : way.back()->target].edges) {
        const bool is_open = edge.target == head || unvisited.contains(edge.target);
        if (is_open && edge.unclaimed > (best == nullptr ? 0 : best->unclaimed)) best = &edge;
      }
      if (best != nullptr) {
        unvisited.erase(best->target);
        way.push_back(best);
      } else if (way.empty()) {
        break;
      } else {
        way.pop_back();
      }
    }
    return way;
  }

  void claim(const std::vector<Edge*>& way, double in_a_row) {
    Lap lap{.runs = std::ranges::min(way, {}, &Edge::unclaimed)->unclaimed,
            .laps_in_a_row = in_a_row};
    for (Edge* const edge : way) {
      edge->unclaimed -= lap.runs;
      const Block& block = blocks_[edge->target];
      for (std::uint32_t step = block.first; step <= block.last; ++step) lap.steps.push_back(step);
    }
    laps_.push_back(std::move(lap));
  }

  const std::vector<Step>& steps_;
  std::vector<Block> blocks_;
  std::map<std::uint64_t, std::uint32_t> block_at_;
  std::vector<Lap> laps_;
};

}  // namespace

std::vector<Lap> find_laps(const std::vector<Step>& steps) { return LapFinder(steps).find(); }

}  // namespace tallygrind::detail
