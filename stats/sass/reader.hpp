#pragma once

#include <tallygrind/result.hpp>

#include "stats/io/input.hpp"

namespace tallygrind::detail {

/// Reads the output of `cuobjdump -sass -res-usage`. Gives a benchmark, named "sm_90/kernel(...)",
/// for each kernel and architecture, in the order of their names. Throws on text that is cut short
/// or not understood.
std::vector<Benchmark> read_sass(Input& input);

}  // namespace tallygrind::detail
