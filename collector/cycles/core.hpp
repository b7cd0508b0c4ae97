#pragma once

#include "collector/cycles/caches.hpp"
#include "collector/cycles/passage.hpp"
#include "collector/cycles/stores.hpp"

namespace tallygrind::cycles {

/// Where the figures of a run go.
struct Books {
  /// Both by step, and without its `fixed_figures`. Nearly every run adds to its chains, so those
  /// lie apart from the others.
  Time* chains;
  Figures* others;
  /// All of them.
  Figures* total;
};

/// The instructions that have been taken in and have not retired, in groups.
class Window {
 public:
  /// Gives when there is room for so many more.
  Time enter(std::size_t count) {
    const std::uint64_t first = std::exchange(position_, position_ + count) / group;
    // Only a long passage has groups that it does not end in.
    for (std::uint64_t at = first + 1; at < position_ / group; ++at) {
      ends_[at % size] = ends_[first % size];
    }
    return ends_[(position_ - table::window) / group % size];
  }
  void leave(Time retired) { ends_[position_ / group % size] = retired; }

 private:
  static constexpr unsigned group = 16;
  static constexpr unsigned size = 2 * table::window / group;

  std::uint64_t position_ = 0;
  /// When each of the latest groups had retired.
  std::array<Time, size> ends_{};
};

/// A core that runs instructions out of order. Each ends once its operands are there, and they
/// retire in order. An instruction is charged the time by which it delays that.
///
/// It starts as zeros.
class Core {
 public:
  /// `addresses` are those of the accesses, where 0 is one that was left out. The code goes on at
  /// `target`.
  void run(const Passage& passage, const std::uint64_t* addresses, std::uint64_t target,
           const Books& books);
  /// Lets all that has begun come to an end, at no charge. Otherwise the first waits of a count
  /// would hide behind those of the code before it.
  void drain();
  void empty_caches();

 private:
  class Run;

  /// When the latest instruction was taken in, and when it retired.
  Time front_ = 0;
  Time retired_ = 0;
  /// The identity of the passage that has just ended in a taken branch; else 0.
  std::uint64_t jumped_from_ = 0;
  /// The bytes of code that were fetched anew so far.
  std::uint64_t fetched_ = 0;
  Units units_;
  std::array<Time, register_count> ready_{};
  Window window_;
  Stores stores_;
  Predictor predictor_;
  Caches caches_;
};

}  // namespace tallygrind::cycles
