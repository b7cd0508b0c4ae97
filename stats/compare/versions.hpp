#pragma once

#include "stats/compare/tally.hpp"

namespace tallygrind::detail {

/// Some libraries put their version into every name, as in "fmt::v9::". If each side has one
/// version of such a library, and not the same, this is the old side in the new one's spelling.
std::optional<CallgrindStats> with_new_versions(const Sides& sides);

}  // namespace tallygrind::detail
