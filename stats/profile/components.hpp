#pragma once

#include <cstdint>
#include <tallygrind/profile.hpp>
#include <vector>

namespace tallygrind::detail {

/// The successors of each node.
using Graph = std::vector<std::vector<std::uint32_t>>;

/// The groups of nodes that can all reach each other.
struct Components {
  /// Each comes after all that it leads to.
  std::vector<std::vector<std::uint32_t>> members{};
  std::vector<std::uint32_t> of_node{};
};

Components strong_components(const Graph& graph);

/// Of the functions, by their calls.
Components strong_components(const Profile& profile);

}  // namespace tallygrind::detail
