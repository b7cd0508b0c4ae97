#pragma once

#include <span>

#include "collector/cycles/predictor.hpp"
#include "collector/cycles/units.hpp"

namespace tallygrind::cycles {

struct Access {
  std::uint8_t bytes = 0;
  bool reads = false;
  bool writes = false;
};

/// One instruction.
struct Step {
  /// The core has a quick way for each but the last.
  enum class Shape : std::uint8_t { computes, loads, stores, other };

  Operation operation;
  std::uint8_t length = 0;
  std::uint8_t access_count = 0;

  // The rest is worked out by `Passage`.
  Shape shape = Shape::computes;
  std::uint8_t first_bytes = 0;
  std::uint8_t slot = 0;
  std::uint8_t index = 0;
  /// Whether the core can pass its data between a store and a load without the cache.
  bool can_rename = false;
  std::uint16_t latency = 0;
  std::uint16_t load_latency = 0;
  /// From the start of the passage, in bytes and in accesses.
  std::uint16_t offset = 0;
  std::uint16_t first_access = 0;
};

/// Instructions that run one after the other, with all that can be known of them before they do.
/// Only the last may branch.
struct Passage {
  static constexpr std::size_t most_steps = 128;

  /// `name` must stay the same wherever the code is put. `all_accesses` are those of each step in
  /// turn. Both spans, and `known`, must outlive it.
  Passage(std::uint64_t start, std::uint64_t name, std::span<Step> all_steps,
          std::span<const Access> all_accesses, Habit& known);

  /// What one step is charged in each run, whatever happens.
  Figures fixed_figures(std::size_t step) const;

  /// If it goes straight on, and if it takes its branch.
  std::array<Units::Load, 2> loads{};
  std::span<const Step> steps;
  /// How many of them have to be run. A branch that is joined to its comparison ends with that.
  std::size_t timed_steps;
  std::uint64_t address;
  std::uint64_t end;
  std::uint64_t identity;
  Habit* habit;
  /// The sums of `fixed_figures`.
  std::uint32_t issue_time = 0;
  std::uint16_t read_count = 0;
  std::uint16_t write_count = 0;
  /// The step that keeps a unit busiest, which is charged when the core waits for one.
  std::uint16_t heaviest = 0;
  std::span<const Access> accesses;
  /// How long it keeps a unit busy beyond what a `Load` can hold.
  std::uint32_t overload = 0;
};

}  // namespace tallygrind::cycles
