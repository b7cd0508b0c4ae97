#pragma once

#include <tallygrind/callgrind_stats.hpp>

namespace tallygrind::detail {

/// On the main event.
inline constexpr Limit usual_limit{.percent = 1};

/// The index of `event`, or 0 for "". Throws if it was not recorded.
std::size_t require_event(const Profile& profile, std::string_view event);
void require_calls(const Profile& profile);

/// What `stats.describe` gives unless `stats` has a description of its own.
Event usual_description(std::string_view event, const CallgrindStats& stats);

}  // namespace tallygrind::detail
