#include "stats/profile/components.hpp"

#include <algorithm>

#include "stats/profile/name_table.hpp"

namespace tallygrind::detail {
namespace {

/// Tarjan's algorithm, with an explicit stack because call chains can be deeper than ours.
template <typename Successors, typename Target>
Components find_components(std::size_t size, Successors successors, Target target) {
  struct Step {
    std::uint32_t node;
    std::uint32_t order;
    std::size_t next = 0;
  };
  Components found{.of_node = std::vector(size, no_index)};
  std::vector<std::uint32_t> lowest(size, no_index);
  std::vector<std::uint32_t> open;
  std::vector<Step> path;
  std::uint32_t visited = 0;
  const auto enter = [&](std::uint32_t node) {
    lowest[node] = visited;
    path.push_back({node, visited++});
    open.push_back(node);
  };
  for (std::uint32_t root = 0; root < size; ++root) {
    if (lowest[root] == no_index) enter(root);
    while (!path.empty()) {
      Step& step = path.back();
      const std::uint32_t node = step.node;
      if (step.next < successors(node).size()) {
        const std::uint32_t next = target(successors(node)[step.next]);
        if (lowest[next] == no_index) {
          enter(next);
          continue;
        }
        if (found.of_node[next] == no_index) lowest[node] = std::min(lowest[node], lowest[next]);
        ++step.next;
        continue;
      }
      if (lowest[node] == step.order) found.members.emplace_back();
      for (; lowest[node] == step.order && found.of_node[node] == no_index; open.pop_back()) {
        found.of_node[open.back()] = static_cast<std::uint32_t>(found.members.size() - 1);
        found.members.back().push_back(open.back());
      }
      path.pop_back();
    }
  }
  return found;
}

}  // namespace

Components strong_components(const Graph& graph) {
  return find_components(
      graph.size(), [&](std::uint32_t node) -> const auto& { return graph[node]; },
      [](std::uint32_t node) { return node; });
}

Components strong_components(const Profile& profile) {
  return find_components(
      profile.functions.size(),
      [&](std::uint32_t function) -> const auto& { return profile.functions[function].callees; },
      [](const Profile::Call& call) { return call.callee; });
}

}  // namespace tallygrind::detail
