#pragma once

#include <array>
#include <cstdint>

namespace tallygrind::cycles {

/// Results say which model made their cycles, and a comparison across two says so.
inline constexpr const char* revision = "2";

/// In ticks, so that a share of a cycle is a whole number.
using Time = std::uint64_t;
inline constexpr Time cycle = 96;

/// The counts are Callgrind's, in its order. Those from `issuing` on are times.
enum Event : std::uint8_t {
  reads,
  writes,
  fetch_misses,
  read_misses,
  write_misses,
  last_fetch_misses,
  last_read_misses,
  last_write_misses,
  conditional_branches,
  conditional_mispredictions,
  indirect_branches,
  indirect_mispredictions,
  issuing,
  chains,
  misses,
  mispredicting,
  locking,
  system_calls,
  events
};
using Figures = std::array<std::uint64_t, events>;

// Unrolled, since each call and return takes them.
inline void add(Figures& sum, const Figures& more, std::uint64_t times = 1) {
#pragma GCC unroll 18
  for (std::size_t event = 0; event < events; ++event) sum[event] += times * more[event];
}
inline void subtract(Figures& sum, const Figures& less) {
#pragma GCC unroll 18
  for (std::size_t event = 0; event < events; ++event) sum[event] -= less[event];
}

}  // namespace tallygrind::cycles
