#pragma once

#include <array>
#include <memory>
#include <tallygrind/comparison.hpp>

namespace tallygrind::detail {

/// Something of the old side, then of the new.
template <typename T>
using BothSides = std::array<T, 2>;

using Sides = BothSides<const CallgrindStats*>;

/// Whole counts, as a change per iteration.
Change per_iteration(const BothSides<Cost>& counts, const Sides& sides);

/// Both sides' costs, less their baselines, under keys that unchanged code has in common.
struct Tally {
  struct Entry {
    std::string name{};
    std::string object{};
    BothSides<Cost> cost{};
    BothSides<Cost> calls{};
    BothSides<bool> present{};
  };
  struct Edge {
    std::uint32_t caller = 0;
    std::uint32_t callee = 0;
    BothSides<Cost> cost{};
    BothSides<bool> present{};
  };

  Sides sides{};
  std::vector<Entry> entries{};
  /// By function only. Ordered by callee, then caller.
  std::vector<Edge> edges{};
  bool counts_calls = false;
  /// For self costs by function: the entry of each function of each side; `no_index` for noise.
  BothSides<std::vector<std::uint32_t>> entry_of{};
  /// What `sides` point to, if inlined functions were made functions of their own.
  std::shared_ptr<const BothSides<CallgrindStats>> with_inlined{};

  DiffRow row(const Entry& entry) const;
  double delta(std::uint32_t entry) const {
    return per_iteration(entries[entry].cost, sides).delta;
  }
};

/// The sides by Python function, if both know of those and have the event there; else themselves.
Sides explaining(const Sides& sides, std::string_view event);

/// Not so for a baseline file, a profile of another's making, or code without debug information.
bool both_know_inlining(const Sides& sides);

/// Leaves out noise: the built-in kinds and exactly `options.noise`.
Tally tally(const Sides& sides, const DiffOptions& options);

/// Of each entry of a tally by function. A side without calls has only its self cost.
std::vector<BothSides<Cost>> inclusive_costs(const Tally& functions, const std::string& event);

/// Largest absolute change first.
void sort_rows(std::vector<DiffRow>& rows);
/// A row for each entry whose cost changed, sorted.
std::vector<DiffRow> changed_rows(const Tally& tally);

}  // namespace tallygrind::detail
