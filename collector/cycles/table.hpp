#pragma once

#include "collector/cycles/events.hpp"
#include "collector/cycles/operation.hpp"

/// Every figure of the model. They are round ones, between those that Intel and AMD publish for
/// their cores since 2021, and are fitted to nothing. A change here needs a new `revision`.
namespace tallygrind::cycles::table {

/// Four instructions start in a cycle. The peak of these cores is five or six, but they seldom keep
/// it up, and a thread often shares its core. It looks `window` instructions ahead.
inline constexpr Time slot = cycle / 4;
inline constexpr unsigned window = 256;
/// It stops taking them in while more than this much work waits for one unit.
inline constexpr Time unit_queue = 30 * cycle;

enum Unit : std::uint8_t {
  fetcher,
  none,
  arithmetic,
  shifter,
  multiplier,
  divider,
  vectors,
  shuffler,
  float_adder,
  float_multiplier,
  float_divider,
  brancher,
  loader,
  storer,
  units
};

struct Price {
  Time latency = 0;
  Unit unit = none;
  /// How long it keeps all the units of its kind busy.
  Time occupancy = 0;
};

constexpr Price price_of(Kind kind) {
  using enum Kind;
  // clang-format off
  switch (kind) {
    case move:            return {};
    case simple:          return {cycle,       arithmetic,       cycle / 4};
    case shift:           return {cycle,       shifter,          cycle / 2};
    case two_step:        return {2 * cycle,   arithmetic,       cycle / 2};
    case multiply:        return {3 * cycle,   multiplier,       cycle};
    case long_multiply:   return {4 * cycle,   multiplier,       cycle};
    case divide_32:       return {12 * cycle,  divider,          6 * cycle};
    case divide_64:       return {15 * cycle,  divider,          8 * cycle};
    case vector:          return {cycle,       vectors,          cycle / 3};
    case shuffle:         return {cycle,       shuffler,         cycle / 2};
    case across_lanes:    return {4 * cycle,   shuffler,         cycle};
    case float_add:       return {3 * cycle,   float_adder,      cycle / 2};
    case float_multiply:  return {4 * cycle,   float_multiplier, cycle / 2};
    case convert:         return {5 * cycle,   float_adder,      cycle};
    case divide_float:    return {11 * cycle,  float_divider,    3 * cycle};
    case divide_double:   return {14 * cycle,  float_divider,    5 * cycle};
    case root_float:      return {14 * cycle,  float_divider,    4 * cycle};
    case root_double:     return {20 * cycle,  float_divider,    7 * cycle};
    case transcendental:  return {90 * cycle,  float_divider,    70 * cycle};
    case microcoded:      return {12 * cycle,  shuffler,         4 * cycle};
    case branch:
    case jump:
    case call:
    case ret:             return {0,           brancher,         cycle / 2};
    case repeated_copy:
    case repeated_search: return {25 * cycle};
    case locked:          return {12 * cycle};
    case serialising:     return {40 * cycle};
    case system_call:     return {400 * cycle};
    case clock_reading:   return {60 * cycle};
  }
  // clang-format on
  return {};
}

/// How long a division or a root of 256 bits keeps the divider busy.
constexpr Time widened(Time occupancy) { return occupancy * 3 / 2; }
inline constexpr Time copied_byte = cycle / 32;
inline constexpr Time searched_element = 2 * cycle;

// The front end. Its queue hides that much of the time for which it stalls.
inline constexpr Time taken_branch = cycle;
inline constexpr Time call_or_return = 2 * cycle;
inline constexpr Time indirect_branch = 3 * cycle;
inline constexpr Time fetch_queue = 10 * cycle;
inline constexpr Time misprediction = 16 * cycle;

// The predictor. A history is a number of taken branches.
inline constexpr std::array<unsigned, 4> histories{4, 12, 36, 108};
inline constexpr unsigned guesses_for_each_history = 4096;
inline constexpr unsigned return_addresses = 32;

// Loads and stores, of general registers and of vector ones.
struct Transfer {
  Time load_latency;
  Time load_occupancy;
  Time store_occupancy;
  /// From the data of a store to that of a load of the same bytes.
  Time forwarding;
};
inline constexpr Transfer general_transfer{5 * cycle, cycle / 3, cycle / 2, 5 * cycle};
inline constexpr Transfer vector_transfer{7 * cycle, cycle / 2, cycle, 8 * cycle};
constexpr const Transfer& transfer_of(const Operation& operation) {
  return operation.uses_vectors ? vector_transfer : general_transfer;
}
/// Where it can tell the address from the code, the core passes a general register on without the
/// cache.
inline constexpr Time renamed_forwarding = cycle;
/// A load that has only some of its bytes from a recent store waits until that is in the cache.
inline constexpr Time failed_forwarding = 15 * cycle;

// The caches. The first and the last are those of `--cache-sim`.
inline constexpr unsigned line_bytes = 64;
struct Shape {
  unsigned bytes;
  unsigned ways;
};
inline constexpr Shape first_cache{32U << 10U, 8};
inline constexpr Shape second_cache{1U << 20U, 16};
inline constexpr Shape last_cache{8U << 20U, 16};

/// Of a line that the first cache lacks.
struct Fill {
  /// Beyond that of a hit.
  Time latency;
  /// Between two, as bandwidth and 16 misses at a time allow.
  Time interval;
  Time prefetched_interval;
};
/// From the second cache, the last, and memory.
inline constexpr std::array<Fill, 3> fills{{{10 * cycle, 2 * cycle, 2 * cycle},
                                            {45 * cycle, 4 * cycle, 4 * cycle},
                                            {300 * cycle, 20 * cycle, 12 * cycle}}};
/// Of code that has left the first cache. It is fetched ahead, from the second.
inline constexpr Time fetched_line = 4 * cycle;
/// The prefetcher follows steps of up to so many lines, and runs that far ahead.
inline constexpr std::uint64_t longest_stride = 32;
inline constexpr Time prefetch_lead = 100 * cycle;

}  // namespace tallygrind::cycles::table
