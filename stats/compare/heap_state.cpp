#include "stats/compare/heap_state.hpp"

#include <algorithm>
#include <array>

#include "stats/profile/symbols.hpp"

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

bool is_only_allocators(const std::vector<DiffRow>& rows) {
  static constexpr std::array entries{"malloc", "free", "calloc", "realloc"};
  static constexpr std::array parts{"_int_malloc",        "_int_free",    "_int_realloc",
                                    "malloc_consolidate", "unlink_chunk", "alloc_perturb",
                                    "sysmalloc"};
  return !rows.empty() && std::ranges::all_of(rows, [](const DiffRow& row) {
    return std::ranges::count(parts, row.name) != 0 ||
           (std::ranges::count(entries, row.name) != 0 && row.calls && row.calls->delta == 0);
  });
}

}  // namespace tallygrind::detail
