#pragma once

#include "stats/compare/renames.hpp"
#include "stats/compare/tally.hpp"

namespace tallygrind::detail {

/// From the old standard name to the new, for the user's functions that only one side has each and
/// whose lines are mostly the same: they were renamed, moved to another scope or given a parameter.
Renames refactored_functions(const Sides& sides);

CallgrindStats with_functions_renamed(CallgrindStats stats, const Renames& renames);

}  // namespace tallygrind::detail
