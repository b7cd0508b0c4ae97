#include "collector/tally/routines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "stats/counts/noise.hpp"
#include "stats/counts/requests.hpp"
#include "stats/profile/ownership.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/text/hash.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// Its code moves with every edit to the program, so the sizes of its functions stand for it.
/// Empty unless glibc is linked in, with its own allocator if the routine is one's.
std::string build_of_static_glibc(const std::string& routine, const ElfFile& elf) {
  static constexpr std::array<std::string_view, 4> landmarks{"_int_malloc", "_int_realloc",
                                                             "__libc_start_main", "__libc_malloc"};
  const auto is_named = [&](const char* glob) { return glob_match(glob, routine); };
  static constexpr std::array glibcs{"__*",   "malloc", "calloc", "realloc", "?free", "free",
                                     "*lign", "mem*",   "str*",   "stp*",    "bcmp",  "aligned_*"};
  if (!elf.loader().empty() || std::ranges::none_of(glibcs, is_named)) return {};
  std::map<std::string_view, std::uint64_t> sizes;
  for (const ElfFile::Symbol& symbol : elf.symbols([&](std::string_view name) {
         return name == routine || std::ranges::count(landmarks, name) != 0;
       })) {
    if (symbol.is_defined) sizes[symbol.name] = symbol.size;
  }
  const bool is_versioned = is_named("__*_*") && !is_named("__libc_*");
  if (!sizes.contains("__libc_start_main") || (!is_versioned && !sizes.contains("_int_malloc"))) {
    return {};
  }
  std::string build;
  for (const auto& [name, size] : sizes) build += fmt::format("{} {} ", name, size);
  return build;
}

}  // namespace

std::vector<Routine> system_routines(const Sum& sum, Binaries& binaries, std::string_view tuning) {
  std::map<std::pair<std::string, std::string>, Routine> by_name_and_build;
  for (const auto& [key, heard] : sum.routines) {
    const std::string path(key.first);
    const std::string name = standard_name(key.second);
    if (path.empty() || is_noise(name, file_name(path), {})) continue;
    const ElfFile& elf = binaries.at(path).elf;
    std::string build = is_system_object_path(path) && contains(file_name(path), ".so")
                            ? elf.build_id()
                            : build_of_static_glibc(name, elf);
    if (build.empty()) continue;
    build = short_hash(build.append(tuning));
    Routine routine{name, standard_object(file_name(path)), build};
    for (const auto& [kind, group] : heard.groups) routine.groups.push_back(group);
    if (heard.placement != 0) {
      routine.placement = static_cast<std::uint32_t>(heard.placement >> 32U);
    }
    // Of several programs with one static library, the first will do.
    by_name_and_build.try_emplace({name, build}, std::move(routine));
  }
  std::vector<Routine> routines;
  routines.reserve(by_name_and_build.size());
  for (auto& [key, routine] : by_name_and_build) routines.push_back(std::move(routine));
  return routines;
}

std::string tuning_among(const std::map<std::string, std::string>& variables) {
  std::string text;
  for (const auto& [name, value] : variables) {
    if (name == "GLIBC_TUNABLES" || contains(name, "MALLOC")) {
      text += fmt::format("{}={}\n", name, value);
    }
  }
  return text;
}

}  // namespace tallygrind::detail
