#pragma once

#include <tallygrind/callgrind_stats.hpp>

namespace tallygrind::detail {

CallgrindStats::Chance either(CallgrindStats::Chance first, CallgrindStats::Chance second);
/// Completes "it ".
std::string chance_text(CallgrindStats::Chance chance);
/// A sentence.
std::string remedy_for(CallgrindStats::Chance chance);

/// The index of the repeat with the median count.
std::size_t median_repeat(const std::vector<CallgrindStats>& repeats);

/// One repeat, by default the median, with the totals of all, the functions that vary, and
/// everyone's warnings.
CallgrindStats combine_repeats(std::vector<CallgrindStats> repeats,
                               std::optional<std::size_t> kept = std::nullopt);

}  // namespace tallygrind::detail
