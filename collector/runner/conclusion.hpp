#pragma once

#include <tallygrind/result.hpp>

#include "collector/engine/ended.hpp"

namespace tallygrind::detail {

/// Joins what all the repeats of a case gave into a benchmark for each name, with its advice. Keeps
/// the profile if asked to. `known` is what the case said of itself.
std::vector<Benchmark> conclude(const Info& known, std::vector<Repeat> repeats,
                                const CallgrindOptions& options);

}  // namespace tallygrind::detail
