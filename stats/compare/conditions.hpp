#pragma once

#include <tallygrind/comparison.hpp>

namespace tallygrind::detail {

/// The flags without what only says where things are: search paths go, other paths keep their file
/// name.
std::string portable_flags(const std::string& flags);

/// What both sides recorded, and differently, that can change their figures.
std::vector<Comparison::Condition> differing_conditions(const Benchmark& before,
                                                        const Benchmark& after);

/// Why the times of two timed sides say nothing about the code; empty if they do.
std::string obstacle_to_timing(const Benchmark& before, const Benchmark& after);

}  // namespace tallygrind::detail
