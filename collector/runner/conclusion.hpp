#pragma once

#include <tallygrind/result.hpp>

#include "collector/engine/ended.hpp"

namespace tallygrind::detail {

bool depends_on_chance(const std::vector<Repeat>& repeats);

/// For a run that nobody asked for: the count stands, with a warning.
bool forgive_recount(std::vector<Benchmark>& benchmarks, const std::string& reason);

/// Joins what all the `runs` of a case gave into a benchmark for each name, with its advice. Keeps
/// the profile if asked to. `known` is what the case said of itself.
std::vector<Benchmark> conclude(const Info& known, std::vector<Repeat> repeats, int runs,
                                const CallgrindOptions& options);

}  // namespace tallygrind::detail
