#pragma once

#include <string>
#include <tallygrind/comparison.hpp>

namespace tallygrind::detail {

/// Whether cycles moved clearly, and instructions the other way or hardly at all.
bool cycles_disagree(const BenchmarkDiff& diff);

/// As in "-27% instructions, but +450% cycles, mostly for +99,900 mispredictions".
std::string cycles_against_instructions(const BenchmarkDiff& diff);
std::string note_on_cycles(const BenchmarkDiff& diff);

}  // namespace tallygrind::detail
