#pragma once

#include <vector>

#include "stats/cycles/operation.hpp"

/// What each lap of a loop needs from the one before it.
namespace tallygrind::detail {

/// The cycles that a lap takes on a core of unlimited width, with every load a hit.
double carried_latency(const std::vector<const Operation*>& lap);

/// For each operation, whether its address comes from a load that needs its own last result, as
/// in a walk along a list. The misses of those cannot overlap.
std::vector<bool> chases_pointers(const std::vector<const Operation*>& lap);

}  // namespace tallygrind::detail
