#pragma once

#include <cstdint>
#include <map>
#include <tallygrind/costs.hpp>
#include <vector>

#include "stats/cycles/operation.hpp"

namespace tallygrind::detail {

/// An instruction of one function, and how it ran.
struct Step {
  std::uint64_t address = 0;
  const Operation* operation = nullptr;
  Costs counted{};
  /// How often it began, which is not Callgrind's count for `rep` or for a call through a stub.
  double runs = 0;
  /// How often it jumped to each address.
  std::map<std::uint64_t, double> jumps{};
  /// How often it called each function.
  std::map<std::uint32_t, double> calls{};
  /// For a call: the instructions of all those calls.
  double called_instructions = 0;
};

/// One way around a loop.
struct Lap {
  /// Indexes of steps, in the order in which they run.
  std::vector<std::uint32_t> steps{};
  double runs = 0;
  /// How often its loop goes round, in any way, once it is entered.
  double laps_in_a_row = 0;
};

/// Splits what ran in the loops of a function, whose `steps` are ordered by address, into laps.
/// Callgrind counts jumps and not paths, so the likeliest turn is taken at each branch.
std::vector<Lap> find_laps(const std::vector<Step>& steps);

}  // namespace tallygrind::detail
