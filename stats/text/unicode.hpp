#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace tallygrind::detail {

/// `text` with each byte that is no part of a UTF-8 character spelt out, as in "\xe9". One mark for
/// all would make different names alike.
std::string valid_utf8(std::string_view text);

/// `valid_utf8`, and `spell` gives the text for each character that steers a terminal, breaks a
/// line or reverses the direction of what follows.
std::string replace_controls(std::string_view text,
                             const std::function<std::string(std::int32_t)>& spell);

bool is_all_space(std::string_view text);

/// The columns that `text` takes in a terminal.
std::size_t display_width(std::string_view text);
/// The size of the longest start of `text` that fits `width` columns.
std::size_t bytes_that_fit(std::string_view text, std::size_t width);

}  // namespace tallygrind::detail
