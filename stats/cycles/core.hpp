#pragma once

#include <array>

#include "stats/cycles/operation.hpp"

/// Every weight of the model, in cycles. They are round figures between the latencies and
/// throughputs that Intel and AMD publish for their cores since 2019, and are fitted to nothing.
/// A change here needs a new `cycle_model_revision`.
namespace tallygrind::detail::core {

enum class Unit : std::uint8_t { any, multiplier, divider, vector, branch };

struct Price {
  double latency;
  Unit unit = Unit::any;
  /// How long it keeps all units of its kind busy.
  double occupancy = 0;
};

/// In the order of `Operation::Kind`.
inline constexpr std::array<Price, 20> prices{{
    {1},                       // simple
    {0},                       // move
    {1},                       // compare
    {3, Unit::multiplier, 1},  // multiply
    {15, Unit::divider, 8},    // divide
    {1, Unit::vector, 0.33},   // vector
    {3, Unit::vector, 0.5},    // float_add
    {4, Unit::vector, 0.5},    // float_multiply
    {13, Unit::divider, 4},    // float_divide
    {18, Unit::divider, 7},    // square_root
    {90, Unit::divider, 70},   // transcendental
    {22, Unit::vector, 8},     // gather
    {0, Unit::branch, 0.5},    // branch
    {0, Unit::branch, 1},      // jump
    {0, Unit::branch, 2},      // call
    {0, Unit::branch, 2},      // ret
    {0},                       // repeated
    {0},                       // locked
    {0},                       // serialising
    {0},                       // system_call
}};

inline const Price& price_of(const Operation& operation) {
  return prices.at(static_cast<std::size_t>(operation.kind));
}

inline constexpr double issue_slot = 0.25;
inline constexpr double load_slot = 0.5;
inline constexpr double store_slot = 1;
inline constexpr double load_latency = 5;
inline constexpr double store_to_load = 4;
/// How many instructions the core looks ahead.
inline constexpr double window = 200;

inline constexpr double misprediction = 15;
inline constexpr double locked = 18;
inline constexpr double serialising = 40;
inline constexpr double system_call = 400;
/// Outside Valgrind, reading the clock does not enter the kernel.
inline constexpr double clock_reading = 60;
inline constexpr double repeat_start = 25;
inline constexpr double repeated_byte = 1.0 / 32;
inline constexpr double repeated_comparison = 2;

/// What a miss adds: of the first-level cache, and then of the last.
struct Miss {
  double first_level;
  double last_level;
};
inline constexpr Miss waited_miss{18, 200};
/// The prefetcher runs ahead, and only bandwidth is left.
inline constexpr Miss streamed_miss{1, 10};
inline constexpr Miss instruction_miss{8, 100};
inline constexpr double most_misses_at_once = 8;
inline constexpr double misses_at_once_outside_loops = 3;

}  // namespace tallygrind::detail::core
