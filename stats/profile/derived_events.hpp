#pragma once

#include <string>
#include <tallygrind/profile.hpp>
#include <vector>

#include "stats/profile/code.hpp"

namespace tallygrind::detail {

/// An event that we work out for each instruction, and that Callgrind so has not summed over calls.
struct DerivedEvent {
  std::string name;
  /// A function's cost is shared among its calls as the sum of these recorded events is.
  std::vector<std::string> drivers;
};

/// Appends `events` to the profile's. The instructions of `code` already have their costs, at the
/// indexes that the events will get; this gives the functions, lines and calls theirs.
void add_derived_events(Profile& profile, Code& code, const std::vector<DerivedEvent>& events);

}  // namespace tallygrind::detail
