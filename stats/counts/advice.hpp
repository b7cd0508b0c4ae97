#pragma once

#include <tallygrind/callgrind_stats.hpp>

namespace tallygrind::detail {

/// Warns of a loop that does nothing, missing symbols, and noise patterns that match nothing.
void add_advice(CallgrindStats& stats);

bool matches_any(std::string_view pattern, const Profile& profile);
std::string unused_noise_warning(std::string_view pattern);

/// What to do about a statement that the compiler removed.
inline constexpr std::string_view keep_advice =
    "In C++, pass its result and any constant input to tallygrind::keep(...); in C, to "
    "tallygrind_keep.";

}  // namespace tallygrind::detail
