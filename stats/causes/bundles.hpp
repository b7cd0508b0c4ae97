#pragma once

#include "stats/causes/patch.hpp"

namespace tallygrind::detail {

/// Indexes of edits, in order.
using Bundle = std::vector<std::uint32_t>;

/// Every edit, together with those that it is not likely to build without: the other half of a
/// pair of braces, the users of a name that comes or goes, and the calls of a changed signature.
std::vector<Bundle> bundles_of(const Patch& patch);

}  // namespace tallygrind::detail
