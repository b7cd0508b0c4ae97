#pragma once

#include <tallygrind/result.hpp>

#include "collector/callgrind/regions.hpp"

namespace tallygrind::detail {

/// Joins what all the repeats of a case gave into a benchmark for each name, with its advice. Keeps
/// the profile if asked to. `known` is what the case said of itself.
std::vector<Benchmark> conclude(const Info& known, std::vector<Repeat> repeats,
                                const CallgrindOptions& options);

/// Gives the counted `benchmarks` of a case the figures of the run that watched its memory.
void add_memory(std::vector<Benchmark>& benchmarks, const Info& known, std::vector<Repeat> watched);

/// Gives `benchmark` the counts of the pass that traced its Python frames, or a warning.
void add_python_frames(Benchmark& benchmark, Benchmark traced);

}  // namespace tallygrind::detail
