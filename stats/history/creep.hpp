#pragma once

#include "stats/history/history.hpp"

namespace tallygrind::detail {

/// The record that a benchmark is held to. That is its first, unless a change to it was accepted by
/// the commit with the index `accepted_at`. Null if that change removed it.
const History::Point* reference_point(const History::Series& series, std::uint32_t accepted_at);

/// The benchmarks as they were at these points, by name.
Result result_at(const std::map<std::string, const History::Point*>& points,
                 const History::ReadProfiles& read);

/// Counts from two toolchains say nothing about the code, whether they rose or not.
void doubt_other_toolchains(Comparison& comparison, const Result& before, const Result& after,
                            const GateConfig& config);

}  // namespace tallygrind::detail
