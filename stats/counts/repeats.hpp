#pragma once

#include <tallygrind/callgrind_stats.hpp>

namespace tallygrind::detail {

/// The index of the repeat with the median count.
std::size_t median_repeat(const std::vector<CallgrindStats>& repeats);

/// The median repeat, with the totals of all, the functions that vary, and everyone's warnings.
CallgrindStats combine_repeats(std::vector<CallgrindStats> repeats);

}  // namespace tallygrind::detail
