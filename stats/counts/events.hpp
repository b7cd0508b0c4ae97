#pragma once

#include <fmt/format.h>

#include <tallygrind/error.hpp>
#include <tallygrind/profile.hpp>

#include "stats/text/strings.hpp"

namespace tallygrind::detail {

/// The index of `event`, or 0 for "". Throws if it was not recorded.
inline std::size_t require_event(const Profile& profile, std::string_view event) {
  if (event.empty()) return 0;
  if (const auto index = profile.find_event(event)) return *index;
  throw Error(fmt::format(
      "the event \"{}\" was not recorded; there are: {}. --cache-sim and --branch-sim record more.",
      event, join(profile.events, ", ")));
}

inline void require_calls(const Profile& profile) {
  if (profile.has_calls) return;
  throw Error(
      "inclusive costs need calls, and this input records none. Use a Callgrind profile, or text "
      "saved with callgrind_annotate --tree=calling.");
}

}  // namespace tallygrind::detail
