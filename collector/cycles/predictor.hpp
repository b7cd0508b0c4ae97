#pragma once

#include "collector/cycles/table.hpp"

namespace tallygrind::cycles {

/// Where a branch will go, and how often that may be wrong before it changes.
struct Guess {
  /// The low bits of an address, or for a conditional branch whether it is taken.
  std::uint16_t target = 0;
  std::uint16_t confidence : 2 = 0;
  /// How much better it has done than the guess from a shorter history.
  std::uint16_t merit : 2 = 0;
  std::uint16_t tag : 12 = 0;

  void learn(std::uint16_t actual);
};

/// What is known of one passage, and without any history of the branch that ends it.
struct Habit {
  enum class State : std::uint8_t { unseen, steady, varying };

  Guess guess{};
  State state = State::unseen;
  /// Whether new guesses from a history have done well for it.
  std::int8_t trust = 0;
  /// In bytes of code that the core has fetched; 0 until it has run.
  std::uint64_t cached_until = 0;
};

/// Guesses from the longest history that it has met before, as a TAGE predictor does. It knows code
/// by an identity that does not change with its address, so that the linker cannot move it.
class Predictor {
 public:
  /// Each gives whether it was right, and learns. A branch's first run is never wrong.
  bool predict(std::uint64_t identity, Habit& habit, std::uint64_t target) {
    const auto actual = static_cast<std::uint16_t>(target);
    return (habit.state == Habit::State::steady && habit.guess.target == actual) ||
           predict_from_history(identity, habit, actual);
  }
  bool predict_return(std::uint64_t identity, Habit& habit, std::uint64_t target) {
    return returns_[depth_-- % returns_.size()] == target || predict(identity, habit, target);
  }

  void note_call(std::uint64_t return_address) {
    returns_[++depth_ % returns_.size()] = return_address;
  }
  /// `identity` stands for where it came from and where it went.
  void note_taken(std::uint64_t identity) {
    const std::uint64_t path = paths_[taken_ % paths_.size()] * factor + identity;
    paths_[++taken_ % paths_.size()] = path;
  }

 private:
  static constexpr std::uint64_t factor = 0x9E3779B97F4A7C15U;
  static constexpr std::size_t table_count = table::histories.size();
  struct Lookup;

  bool predict_from_history(std::uint64_t identity, Habit& habit, std::uint16_t actual);
  Lookup look_up(std::uint64_t identity);

  /// Hashes of all that was taken up to each of the latest branches. Two of them give the hash of
  /// the branches between.
  std::array<std::uint64_t, 128> paths_{};
  std::uint32_t taken_ = 0;
  std::uint32_t depth_ = 0;
  std::array<std::uint64_t, table::return_addresses> returns_{};
  std::array<std::array<Guess, table::guesses_for_each_history>, table_count> guesses_{};
};

}  // namespace tallygrind::cycles
