#pragma once

#include <span>

#include "collector/cycles/caches.hpp"
#include "collector/cycles/predictor.hpp"
#include "collector/cycles/stores.hpp"

namespace tallygrind::cycles {

/// One instruction, with its price.
struct Step {
  Operation operation;
  /// From the start of its passage.
  std::uint16_t offset = 0;
  std::uint8_t length = 0;
  std::uint8_t access_count = 0;
  bool enters_line = false;
  table::Unit unit = table::none;
  std::uint8_t slot = 0;
  std::uint16_t latency = 0;
  std::uint16_t occupancy = 0;
};

/// `before` is the step before it in the passage that starts at `address`, if there is one.
Step step_of(const Operation& operation, unsigned length, std::uint64_t address,
             const Step* before);

struct Access {
  std::uint8_t bytes = 0;
  bool reads = false;
  bool writes = false;
};

/// Instructions that run one after the other. Only the last may branch.
struct Passage {
  std::uint64_t address = 0;
  /// It stays the same wherever the code is put.
  std::uint64_t identity = 0;
  std::span<const Step> steps{};
  /// Those of each step in turn. A passage may end before its last step has made all of its own.
  std::span<const Access> accesses{};
  Habit* habit = nullptr;
};

/// Where the figures of a passage go.
struct Books {
  /// Those of each step lie `stride` after those of the one before.
  Figures* steps;
  std::size_t stride;
  Figures* total;
};

/// A core that runs instructions out of order. Each ends once its operands and a unit are there,
/// and they retire in order. An instruction is charged the time by which it delays that.
///
/// It starts as zeros.
class Core {
 public:
  /// `addresses` are those of the accesses, where 0 is one that was left out. The code goes on at
  /// `target`.
  void run(const Passage& passage, const std::uint64_t* addresses, std::uint64_t target,
           Books books);
  void empty_caches();

 private:
  class Run;

  /// When the latest instruction was taken in, and when it retired.
  Time front_ = 0;
  Time retired_ = 0;
  /// When the front end has got past the latest taken branch.
  Time fetched_ = 0;
  /// The identity of the passage that has just ended in a taken branch; else 0.
  std::uint64_t jumped_from_ = 0;
  /// The latest time for which any unit is booked.
  Time booked_ = 0;
  std::uint64_t position_ = 0;
  std::array<Time, register_count> ready_{};
  std::array<Time, table::units> free_{};
  /// When each of the latest instructions retired.
  std::array<Time, table::window> window_{};
  Stores stores_;
  Predictor predictor_;
  Caches caches_;
};

}  // namespace tallygrind::cycles
