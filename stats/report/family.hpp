#pragma once

#include <optional>
#include <tallygrind/comparison.hpp>

/// The cases of one benchmark, which differ only in their parameters.
namespace tallygrind::detail {

using Parameters = std::vector<std::pair<std::string, std::string>>;

/// Its own, after one called "name" that holds the name without them.
Parameters parameters_of(const Benchmark& benchmark);
Parameters parameters_of(const BenchmarkDiff& diff);

/// Removes a parameter, and gives its value.
std::optional<std::string> take_parameter(Parameters& parameters, const std::string& name);

/// Such as "sort/type=int".
std::string family_title(const Parameters& parameters);

}  // namespace tallygrind::detail
