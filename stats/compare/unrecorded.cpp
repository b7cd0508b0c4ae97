#include "stats/compare/unrecorded.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "stats/profile/symbols.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {

std::vector<std::string> trimming_noise(const Sides& sides) {
  BothSides<Cost> trimming{};
  BothSides<Cost> frees{};
  for (const std::size_t side : {0U, 1U}) {
    const Profile& profile = sides[side]->profile;
    for (const Profile::Function& function : profile.functions) {
      if (!profile.objects[function.object].starts_with("libc.so")) continue;
      const std::string name = standard_name(function.name);
      if (name == "systrim") trimming[side] += function.self[0];
      if (name == "free") frees[side] += function.calls;
    }
  }
  if (sides[1]->scope != Scope::loop || per_iteration(trimming, sides).delta == 0 ||
      per_iteration(frees, sides).delta != 0) {
    return {};
  }
  return {"libc.so:systrim", "libc.so:__glibc_morecore", "libc.so:__default_morecore",
          "libc.so:sbrk"};
}

std::string suspicion_of_layout(const Tally& functions) {
  static constexpr std::array allocator{"malloc", "free", "calloc", "realloc", "memalign"};
  static constexpr std::array allocators_parts{"_int_malloc",  "_int_free",          "_int_realloc",
                                               "unlink_chunk", "malloc_consolidate", "sysmalloc"};
  static constexpr std::array string_routines{"__mem*_*",  "__str*_*",    "__stp*_*",
                                              "__wmem*_*", "__rawmem*_*", "__wcs*_*"};
  if (!functions.counts_calls) return {};
  double in_strings = 0;
  double in_allocator = 0;
  bool allocates_as_often = true;
  for (std::uint32_t i = 0; i < functions.entries.size(); ++i) {
    const Tally::Entry& entry = functions.entries[i];
    const bool is_as_often = per_iteration(entry.calls, functions.sides).delta == 0;
    const auto matches = [&](const char* glob) { return glob_match(glob, entry.name); };
    if (std::ranges::count(allocator, entry.name) != 0) {
      allocates_as_often = allocates_as_often && is_as_often;
      in_allocator += functions.delta(i);
    } else if (std::ranges::count(allocators_parts, entry.name) != 0) {
      in_allocator += functions.delta(i);
    } else if (is_as_often && entry.name.starts_with("__") &&
               std::ranges::any_of(string_routines, matches)) {
      in_strings += functions.delta(i);
    }
  }
  const double change = in_strings + (allocates_as_often ? in_allocator : 0);
  if (change == 0) return {};
  return fmt::format(
      "The C library's allocator or string routines changed by {} for as many calls, which may "
      "come only from where things lie in memory. It is judged, since the {} side does not record "
      "what was asked of them. Count it anew with the engine tally to tell.",
      signed_amount(change), functions.sides[0]->routines ? "new" : "old");
}

}  // namespace tallygrind::detail
