#include "collector/cycles/predictor.hpp"

#include <algorithm>
#include <bit>

namespace tallygrind::cycles {
namespace {

unsigned nudged(unsigned counter, bool up) {
  // The next value for each, as two bits.
  return (up ? 0b11'11'10'01U : 0b10'01'00'00U) >> 2 * counter;
}

}  // namespace

void Guess::learn(std::uint16_t actual) {
  const bool is_right = target == actual;
  target = confidence == 0 ? actual : target;
  confidence = nudged(confidence, is_right) & 3U;
}

struct Predictor::Lookup {
  std::array<Guess*, table_count> places;
  std::array<std::uint16_t, table_count> tags;
  /// A bit for each table that has a guess.
  unsigned found;

  /// Two at once, so that a benchmark's few runs of warming up teach it much of what thousands do.
  void add_guesses(std::size_t first_table, std::uint16_t actual) const {
    int added = 0;
    for (std::size_t i = first_table; i < table_count && added < 2; ++i) {
      if (places[i]->merit != 0) continue;
      *places[i] = {.target = actual, .tag = static_cast<std::uint16_t>(tags[i] & 0xFFFU)};
      ++added;
    }
    for (std::size_t i = first_table; i < table_count && added == 0; ++i) --places[i]->merit;
  }
};

inline Predictor::Lookup Predictor::look_up(std::uint64_t identity) {
  static constexpr auto powers = [] {
    std::array<std::uint64_t, table_count> all{};
    for (std::size_t i = 0; i < table_count; ++i) {
      all[i] = 1;
      for (unsigned step = 0; step < table::histories[i]; ++step) all[i] *= factor;
    }
    return all;
  }();
  Lookup lookup{};
  const std::uint64_t now = paths_[taken_ % paths_.size()];
#pragma GCC unroll 4
  for (std::size_t i = 0; i < table_count; ++i) {
    const std::uint64_t then = paths_[(taken_ - table::histories[i]) % paths_.size()];
    const std::uint64_t hash = ((now - then * powers[i]) ^ identity) * factor;
    lookup.places[i] = &guesses_[i][(hash >> 48U) % table::guesses_for_each_history];
    lookup.tags[i] = (hash >> 36U & 0xFFFU) | 1U;
    lookup.found |= static_cast<unsigned>(lookup.places[i]->tag == lookup.tags[i]) << i;
  }
  return lookup;
}

[[gnu::noinline]] bool Predictor::predict_from_history(std::uint64_t identity, Habit& habit,
                                                       std::uint16_t actual) {
  if (habit.state == Habit::State::unseen) {
    habit = {{.target = actual, .confidence = 1}, Habit::State::steady};
    return true;
  }
  habit.state = Habit::State::varying;
  const Lookup lookup = look_up(identity);
  // Tables count from 1 here, and 0 is the habit.
  const auto longest = static_cast<unsigned>(std::bit_width(lookup.found));
  const auto next = static_cast<unsigned>(std::bit_width(lookup.found & ~(1U << longest >> 1U)));
  Guess& best = longest == 0 ? habit.guess : *lookup.places[longest - 1];
  Guess& other = next == 0 ? habit.guess : *lookup.places[next - 1];
  const bool is_new = longest != 0 && best.confidence == 0 && best.merit == 0;
  const bool is_best_right = best.target == actual;
  const bool is_other_right = other.target == actual;
  const bool is_right = is_new && habit.trust < 0 ? is_other_right : is_best_right;
  if (is_best_right != is_other_right) {
    if (is_new) {
      habit.trust =
          static_cast<std::int8_t>(std::clamp(habit.trust + (is_best_right ? 1 : -1), -8, 7));
    }
    best.merit = nudged(best.merit, is_best_right) & 3U;
  }
  if (is_new) other.learn(actual);
  best.learn(actual);
  if (!is_right && !is_best_right) lookup.add_guesses(longest, actual);
  return is_right;
}

}  // namespace tallygrind::cycles
