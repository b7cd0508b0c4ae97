#pragma once

#include "stats/compare/tally.hpp"

/// What can be said of layout where a side has not recorded its routines, as Callgrind and earlier
/// releases do not.
namespace tallygrind::detail {

/// After a large `free`, glibc looks whether it can shrink the heap, by a path that depends on how
/// much lies free at its top. If the sides free equally often and differ in that, this gives the
/// noise patterns that leave it out of both, which keeps the verdicts of committed baselines.
std::vector<std::string> trimming_noise(const Sides& sides);

/// A note if one of the C library's routines has changed its cost for as many calls; else empty.
std::string suspicion_of_layout(const Tally& functions);

}  // namespace tallygrind::detail
