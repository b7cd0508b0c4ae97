#pragma once

#include <tallygrind/result.hpp>

namespace tallygrind::detail {

/// Replaces the shards among `results` with the whole that they make, in the suite's own order.
/// Throws if one is missing or doubled.
void join_shards(std::vector<Result>& results);

}  // namespace tallygrind::detail
