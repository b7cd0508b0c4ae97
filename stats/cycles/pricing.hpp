#pragma once

#include <string_view>
#include <vector>

#include "stats/cycles/loops.hpp"

namespace tallygrind::detail {

/// The cycles of all runs of an instruction, by cause.
struct Cycles {
  double issue = 0;
  double chain = 0;
  double miss = 0;
  double branch = 0;
  double lock = 0;
  double system = 0;
};

/// Where the events that the model reads stand among a step's costs.
struct SimulatedEvents {
  std::size_t instructions;
  std::size_t instruction_misses, read_misses, write_misses;
  std::size_t last_instruction_misses, last_read_misses, last_write_misses;
  std::size_t conditional_mispredictions, indirect_mispredictions;
};

/// For each of the `steps` of one function, which are ordered by address.
std::vector<Cycles> price_function(std::string_view name, std::vector<Step>& steps,
                                   const SimulatedEvents& events);

}  // namespace tallygrind::detail
