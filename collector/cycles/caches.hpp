#pragma once

#include <algorithm>
#include <utility>

#include "collector/cycles/table.hpp"

namespace tallygrind::cycles {

/// Each set drops the line that was used longest ago. Lines are numbered from address 0.
template <table::Shape Size>
class Cache {
 public:
  static constexpr unsigned set_count = Size.bytes / Size.ways / table::line_bytes;

  /// Whether it had the line. It does now.
  bool touch(std::uint64_t line) {
    std::array<std::uint32_t, Size.ways>& set = sets_[line % set_count];
    // Valgrind keeps a program within so few addresses that this loses nothing.
    const auto tag = static_cast<std::uint32_t>(line / set_count + 1);
    std::uint32_t moved = tag;
#pragma GCC unroll 16
    for (std::uint32_t& way : set) {
      moved = std::exchange(way, moved);
      if (moved == tag) return true;
    }
    return false;
  }

  void prepare(std::uint64_t line) const { __builtin_prefetch(&sets_[line % set_count]); }

 private:
  alignas(64) std::array<std::array<std::uint32_t, Size.ways>, set_count> sets_{};
};

/// Foresees misses that go through memory line by line, or by equal steps of one instruction.
class Prefetcher {
 public:
  bool foresees(std::uint64_t instruction, std::uint64_t line) {
    const bool is_in_stream = (has_missed(line - 1) && has_missed(line - 2)) ||
                              (has_missed(line + 1) && has_missed(line + 2));
    missed_[line % missed_.size()] = {line, ++misses_};
    Walk& walk = walks_[instruction % walks_.size()];
    const std::uint64_t stride = line - std::exchange(walk.line, line);
    const bool repeats = std::exchange(walk.stride, stride) == stride;
    return is_in_stream || (repeats && stride + table::longest_stride <= 2 * table::longest_stride);
  }

 private:
  struct Missed {
    std::uint64_t line;
    std::uint64_t number;
  };
  struct Walk {
    std::uint64_t line;
    std::uint64_t stride;
  };

  bool has_missed(std::uint64_t line) const {
    constexpr std::uint64_t remembered = 32;
    const Missed& missed = missed_[line % missed_.size()];
    return missed.line == line && misses_ - missed.number < remembered;
  }

  // With odd sizes, streams that lie a power of two apart do not meet.
  std::array<Missed, 251> missed_{};
  std::array<Walk, 251> walks_{};
  std::uint64_t misses_ = 0;
};

/// A prefetch changes when a line arrives, and not what the caches hold. So they miss just where
/// Callgrind's do.
class Caches {
 public:
  struct Outcome {
    bool misses = false;
    bool misses_last = false;
    /// When the data has arrived.
    Time time = 0;
  };

  /// Whether each line of that code is the latest of its set, so that a fetch would change nothing.
  bool has_just_fetched(std::uint64_t address, std::uint64_t end) const {
    const std::uint64_t first = line_of(address);
    const std::uint64_t last = line_of(end - 1);
    const auto difference = [&](std::uint64_t line) {
      return latest_code_[line % set_count] ^ line;
    };
    return (difference(first) | difference(last) | (last - first) / 2) == 0;
  }

  /// Of the line that has that address.
  Outcome fetch(std::uint64_t address) {
    Outcome outcome;
    const std::uint64_t line = line_of(address);
    if (std::exchange(latest_code_[line % set_count], line) != line && !code_.touch(line)) {
      fill(line, outcome);
    }
    return outcome;
  }

  /// Likewise for data: when its line has arrived, or null if `reach` is needed.
  const Time* just_reached(std::uint64_t address, unsigned bytes) const {
    const Arrival& latest = latest_data_[line_of(address) % set_count];
    return latest.line == line_of(address + bytes - 1) ? &latest.time : nullptr;
  }

  /// A hit would end at `hit`. The core has taken the instruction in at `now`.
  [[gnu::noinline]] Outcome reach(std::uint64_t instruction, std::uint64_t address, unsigned bytes,
                                  Time now, Time hit) {
    Outcome outcome;
    for (std::uint64_t line = line_of(address); line <= line_of(address + bytes - 1); ++line) {
      Arrival& arrival = arrivals_[line % arrivals_.size()];
      if (!data_.touch(line)) arrival = {line, arrival_of(instruction, line, now, hit, outcome)};
      const Time time = arrival.line == line ? arrival.time : 0;
      latest_data_[line % set_count] = {line, time};
      outcome.time = std::max(outcome.time, time);
    }
    return outcome;
  }

  /// When the lines that were asked for so far have had their turn.
  Time filled() const { return filled_; }

 private:
  struct Arrival {
    std::uint64_t line;
    Time time;
  };

  static std::uint64_t line_of(std::uint64_t address) { return address / table::line_bytes; }

  const table::Fill& fill(std::uint64_t line, Outcome& outcome) {
    const bool is_in_second = second_.touch(line);
    const bool is_in_last = last_.touch(line);
    outcome.misses = true;
    outcome.misses_last = outcome.misses_last || !is_in_last;
    if (is_in_second) return table::fills[0];
    return table::fills[is_in_last ? 1 : 2];
  }

  Time arrival_of(std::uint64_t instruction, std::uint64_t line, Time now, Time hit,
                  Outcome& outcome) {
    second_.prepare(line);
    last_.prepare(line);
    const bool is_foreseen = prefetcher_.foresees(instruction, line);
    const table::Fill& source = fill(line, outcome);
    if (is_foreseen) {
      const Time asked = now - std::min(now, table::prefetch_lead);
      return filled_ = std::max(filled_, asked) + source.prefetched_interval;
    }
    filled_ = std::max(filled_, now) + source.interval;
    return std::max(filled_, hit + source.latency);
  }

  static constexpr unsigned set_count = Cache<table::first_cache>::set_count;
  Cache<table::first_cache> code_;
  Cache<table::first_cache> data_;
  Cache<table::second_cache> second_;
  Cache<table::last_cache> last_;
  /// Both by set.
  std::array<std::uint64_t, set_count> latest_code_{};
  std::array<Arrival, set_count> latest_data_{};
  std::array<Arrival, 256> arrivals_{};
  Time filled_ = 0;
  Prefetcher prefetcher_;
};

}  // namespace tallygrind::cycles
