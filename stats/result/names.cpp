#include "stats/result/names.hpp"

#include <fmt/format.h>

#include <tallygrind/error.hpp>

#include "stats/text/strings.hpp"

namespace tallygrind::detail {

std::optional<std::string_view> part_named(std::string_view pattern, std::string_view name) {
  while (!glob_match(pattern, name)) {
    const std::size_t end = name.find_last_of(case_openers);
    if (end == std::string_view::npos) return std::nullopt;
    name = name.substr(0, end);
  }
  return name;
}

void require_each_to_cover(const std::vector<std::string>& patterns,
                           const std::vector<std::string>& names, std::string_view kind) {
  for (const std::string& pattern : patterns) {
    if (covers_any(pattern, names)) continue;
    throw Error(fmt::format("the pattern \"{}\" matches no {}. It is a glob, as in '*sort*'.",
                            pattern, kind),
                {"list"});
  }
}

}  // namespace tallygrind::detail
