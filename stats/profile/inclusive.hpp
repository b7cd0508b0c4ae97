#pragma once

#include <tallygrind/profile.hpp>

namespace tallygrind::detail {

/// Sets each function's `inclusive` from self costs and calls.
///
/// Self cost plus outgoing calls counts an instruction once for every frame of the function on the
/// stack. Leaving out direct self-calls is exact. For longer cycles the profile does not hold the
/// answer, so the cost of the whole cycle serves as the bound.
void compute_inclusive(Profile& profile);

/// Lowers each event of `costs` to at most `bound`, and no further than `floor`.
void clamp_costs(Costs& costs, const Costs& floor, const Costs& bound);

}  // namespace tallygrind::detail
