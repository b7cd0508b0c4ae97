#pragma once

#include <fmt/format.h>

#include <optional>
#include <tallygrind/error.hpp>
#include <unordered_map>

#include "stats/profile/name_table.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {

/// One of a profile's three id spaces, in which "(7) name" defines 7 and "(7)" refers to it.
class CompressedNames {
 public:
  /// The index of the name that `text` spells out, defines or refers to.
  template <typename Intern>
  std::uint32_t resolve(std::string_view text, Intern intern) {
    const std::optional<std::size_t> id = take_id(text);
    if (!id) return intern(text);
    text = trim(text);
    if (text.empty()) return find(*id);
    const std::uint32_t index = intern(text);
    if (*id < dense_limit && *id >= dense_.size()) dense_.resize(2 * *id + 1, no_index);
    (*id < dense_limit ? dense_[*id] : sparse_[*id]) = index;
    return index;
  }

  bool is_undefined(std::string_view text) const {
    const std::optional<std::size_t> id = take_id(text);
    return id && trim(text).empty() && (*id >= dense_.size() || dense_[*id] == no_index) &&
           !sparse_.contains(*id);
  }

  /// Takes a leading "(7)" off `text`. "(below main)" is a name, not an id.
  static std::optional<std::size_t> take_id(std::string_view& text) {
    if (text.size() < 3 || text[0] != '(' || !is_digit(text[1])) return std::nullopt;
    std::size_t id = 0;
    std::size_t end = 1;
    for (; end < text.size() && end < 18 && is_digit(text[end]); ++end) {
      id = id * 10 + static_cast<std::size_t>(text[end] - '0');
    }
    if (end == text.size() || text[end] != ')') return std::nullopt;
    text.remove_prefix(end + 1);
    return id;
  }

  std::uint32_t find(std::size_t id) const {
    if (id < dense_.size() && dense_[id] != no_index) return dense_[id];
    const auto found = sparse_.find(id);
    if (found == sparse_.end()) throw Error(fmt::format("name ({}) is used but never defined", id));
    return found->second;
  }

 private:
  static constexpr std::size_t dense_limit = std::size_t{1} << 22U;
  std::vector<std::uint32_t> dense_;
  std::unordered_map<std::size_t, std::uint32_t> sparse_;
};

}  // namespace tallygrind::detail
