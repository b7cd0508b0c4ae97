#pragma once

#include <tallygrind/callgrind_stats.hpp>

#include "stats/text/table.hpp"

namespace tallygrind::detail {

/// The `top` lines of the user's that allocate most often, themselves or through libraries. Empty
/// unless memory was watched.
Table allocation_sites(const CallgrindStats& stats, std::size_t top);

}  // namespace tallygrind::detail
