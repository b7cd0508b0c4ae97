#pragma once

#include <functional>
#include <tallygrind/profile.hpp>

namespace tallygrind::detail {

inline constexpr std::string_view instructions_event = "Ir";
inline constexpr std::string_view system_calls_event = "sysCount";
inline constexpr std::string_view cycles_event = "EstCycles";
inline constexpr std::string_view allocations_event = "Allocs";
inline constexpr std::string_view allocated_bytes_event = "AllocBytes";
inline constexpr std::string_view peak_bytes_event = "PeakBytes";

void for_all_costs(Profile& profile, const std::function<void(Costs&)>& edit);

/// The same profile under the names that `rename` gives each function. Functions that become one
/// are merged, and calls between them disappear.
using Rename =
    std::function<void(const Profile::Function& function, std::string& name, std::string& object)>;
Profile renamed(const Profile& profile, const Rename& rename);

/// Only the functions that `is_kept` accepts, and the calls among them.
Profile filtered(const Profile& profile,
                 const std::function<bool(const Profile::Function&)>& is_kept);

/// False for a baseline file, which keeps who calls whom but not how often or at what cost.
bool has_call_costs(const Profile& profile);

/// Sorts the functions, keeping calls pointed at the right ones.
void sort_functions(
    Profile& profile,
    const std::function<bool(const Profile::Function&, const Profile::Function&)>& less);

/// `renamed` with `standard_name` and `standard_object`.
Profile standardized(const Profile& profile);

/// Keeps only `events`, in that order.
void select_events(Profile& profile, const std::vector<std::string>& events);

/// If the caches were simulated, adds an event of instructions + 10 x first-level misses + 100 x
/// last-level misses: KCachegrind's estimate, less its term for branches.
void add_estimated_cycles(Profile& profile);

}  // namespace tallygrind::detail
