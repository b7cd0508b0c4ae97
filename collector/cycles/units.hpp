#pragma once

#include <algorithm>
#include <bit>
#include <utility>

#include "collector/cycles/table.hpp"

namespace tallygrind::cycles {

/// The work that waits for each unit of the core. All are kept at once, in the lanes of vectors.
class Units {
  using Lanes = std::int16_t __attribute__((vector_size(16)));
  using Halves = std::uint64_t __attribute__((vector_size(16)));

 public:
  /// How long a passage keeps each busy.
  struct Load {
    Lanes low;
    Lanes high;
  };
  static constexpr Time most_load = 150 * cycle;

  static Load load_of(const std::array<Time, table::units>& busy) {
    std::array<std::int16_t, 16> lanes{};
    for (std::size_t unit = 0; unit < busy.size(); ++unit) {
      lanes[unit] = static_cast<std::int16_t>(std::min(busy[unit], most_load));
    }
    return std::bit_cast<Load>(lanes);
  }

  /// Gives how long the core has to stop taking instructions in, since a unit's queue is full.
  [[gnu::always_inline]] Time add(const Load& load, Time now) {
    const Time passed = std::min<Time>(now - std::exchange(updated_, now), INT16_MAX);
    const Lanes done = Lanes{} + static_cast<std::int16_t>(passed);
    waiting_.low = larger(waiting_.low - done, Lanes{}) + load.low;
    waiting_.high = larger(waiting_.high - done, Lanes{}) + load.high;
    Lanes most = larger(waiting_.low - low_room, waiting_.high - unit_room);
    const auto halves = std::bit_cast<Halves>(larger(most, Lanes{}));
    most = larger(std::bit_cast<Lanes>(halves), std::bit_cast<Lanes>(Halves{halves[1], halves[0]}));
    most = larger(most, shifted(most, 32));
    return static_cast<std::uint16_t>(larger(most, shifted(most, 16))[0]);
  }

  /// After a misprediction, nothing that was fetched ahead is of use.
  void empty_fetch_queue(Time now) {
    add(Load(), now);
    waiting_.low[table::fetcher] = fetch_room;
  }

 private:
  static constexpr std::int16_t unit_room = table::unit_queue;
  static constexpr std::int16_t fetch_room = table::fetch_queue;
  static_assert(table::fetcher == 0);
  static constexpr Lanes low_room{fetch_room, unit_room, unit_room, unit_room,
                                  unit_room,  unit_room, unit_room, unit_room};

  static Lanes larger(Lanes a, Lanes b) { return a > b ? a : b; }
  static Lanes shifted(Lanes lanes, unsigned bits) {
    return std::bit_cast<Lanes>(std::bit_cast<Halves>(lanes) >> bits);
  }

  Load waiting_{};
  Time updated_ = 0;
};

}  // namespace tallygrind::cycles
