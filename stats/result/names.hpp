#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <vector>

/// The one rule by which a user's pattern picks benchmarks.
namespace tallygrind::detail {

/// Each ends the name of a family, and begins that of one of its cases.
inline constexpr std::string_view case_openers = "/[";

/// What the glob matches of `name`: all of it, or else the family that it is a case of, such as
/// "sort" of "sort/n=8" or "sort[8]".
std::optional<std::string_view> part_named(std::string_view pattern, std::string_view name);

inline bool covers(std::string_view pattern, std::string_view name) {
  return part_named(pattern, name).has_value();
}

inline bool covers_any(std::string_view pattern, const std::vector<std::string>& names) {
  return std::ranges::any_of(names, [&](const std::string& name) { return covers(pattern, name); });
}

inline bool is_covered(const std::vector<std::string>& patterns, std::string_view name) {
  return std::ranges::any_of(patterns, [&](const std::string& one) { return covers(one, name); });
}

/// A pattern that covers nothing is a slip, so this throws. `kind` is such as "benchmark".
void require_each_to_cover(const std::vector<std::string>& patterns,
                           const std::vector<std::string>& names, std::string_view kind);

template <typename Items, typename NameOf>
std::vector<std::string> names_in(const Items& items, NameOf name_of) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.emplace_back(std::invoke(name_of, item));
  return names;
}

/// With no filters, all are kept.
template <typename Item, typename NameOf>
void keep_covered(std::vector<Item>& items, const std::vector<std::string>& filters, NameOf name_of,
                  std::string_view kind) {
  if (filters.empty()) return;
  require_each_to_cover(filters, names_in(items, name_of), kind);
  std::erase_if(items,
                [&](const Item& item) { return !is_covered(filters, std::invoke(name_of, item)); });
}

}  // namespace tallygrind::detail
