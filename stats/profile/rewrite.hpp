#pragma once

#include <functional>
#include <tallygrind/profile.hpp>

namespace tallygrind::detail {

inline constexpr std::string_view instructions_event = "Ir";
inline constexpr std::string_view system_calls_event = "sysCount";
inline constexpr std::string_view cycles_event = "EstCycles";

/// The same profile under the names that `rename` gives each function. Functions that become one
/// are merged, and calls between them disappear.
Profile renamed(const Profile& profile,
                const std::function<void(std::string& name, std::string& object)>& rename);

/// `renamed` with `standard_name` and `standard_object`.
Profile standardized(const Profile& profile);

/// Keeps only `events`, in that order.
void select_events(Profile& profile, const std::vector<std::string>& events);

/// If the caches were simulated, adds an event of instructions + 10 x first-level misses + 100 x
/// last-level misses: KCachegrind's estimate, less its term for branches.
void add_estimated_cycles(Profile& profile);

/// A name for people: "Instructions" for "Ir".
std::string event_label(std::string_view event);

}  // namespace tallygrind::detail
