#pragma once

#include <array>
#include <tallygrind/callgrind_stats.hpp>

namespace tallygrind::detail {

/// How files and reports speak of a scope.
struct ScopeWords {
  std::string_view key;
  std::string_view phrase;
  /// What a function of its profile is.
  std::string_view row = "Function";
  bool is_per_iteration = true;
  /// Ends any report that has such figures.
  std::string_view caveat{};
};

inline constexpr std::array<ScopeWords, 5> scopes{
    {{"loop", "a loop, per iteration"},
     {"regions", "the marked regions of a command"},
     {"whole_command", "a whole command"},
     {"foreign_profile", "a whole profile"},
     {"device_code", "device code", "Opcode", false,
      "A static count is not speed: loops, caches and occupancy are not in it. Widths, registers "
      "and spills say more."}}};

inline const ScopeWords& words_for(Scope scope) {
  return scopes.at(static_cast<std::size_t>(scope));
}

}  // namespace tallygrind::detail
