#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stats/compare/tally.hpp"
#include "stats/profile/components.hpp"

namespace tallygrind::detail {

/// The calls between the functions of a tally, per iteration. A baseline file keeps no costs of
/// calls, and gets estimates.
class CallGraph {
 public:
  CallGraph(const Tally& functions, const std::string& event);

  struct Call {
    std::uint32_t caller = 0;
    std::uint32_t callee = 0;
    BothSides<bool> present{};
    BothSides<double> cost{};
    BothSides<double> count{};
    /// False if some of them were inlined, or were under way when counting began.
    bool is_counted = true;
    /// What `set_aside` has taken from its new cost.
    double layout = 0;

    double delta() const { return cost[1] - cost[0]; }
  };

  /// In the order of the tally's edges.
  const std::vector<Call>& calls() const { return calls_; }
  /// These give indexes into `calls`.
  const std::vector<std::uint32_t>& into(std::uint32_t entry) const { return into_[entry]; }
  const std::vector<std::uint32_t>& out_of(std::uint32_t entry) const { return out_of_[entry]; }
  std::optional<std::uint32_t> find(std::uint32_t caller, std::uint32_t callee) const;

  /// Takes from the calls that lead to each entry its part of `layout`, which is by entry.
  void set_aside(std::vector<double> layout, const Components& circles);

  bool is_estimated(std::size_t side) const { return is_estimated_[side]; }

  /// Names from the outermost caller, through `entry`, to the callee in which most of the change
  /// lies; `direction` is its sign. Callgrind keeps no stacks, so the path goes only as far as
  /// the costs prove that it ran. Empty if that is no call at all.
  std::vector<std::string> path_through(std::uint32_t entry, double direction) const;

 private:
  void count_calls(std::size_t side);
  void estimate_costs(std::size_t side, const std::string& event);
  void estimate_counts(std::size_t side);
  double cost_of(const std::vector<std::uint32_t>& calls, std::size_t side) const;

  const Tally& tally_;
  std::vector<Call> calls_;
  std::vector<std::vector<std::uint32_t>> into_;
  std::vector<std::vector<std::uint32_t>> out_of_;
  BothSides<bool> is_estimated_{};
};

}  // namespace tallygrind::detail
