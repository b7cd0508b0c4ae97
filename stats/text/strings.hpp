#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tallygrind::detail {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Drops `prefix` from `text` if it is there, and says whether it was.
inline bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view trim(std::string_view text);
bool all_digits(std::string_view text);
std::string_view file_name(std::string_view path);

/// The non-empty pieces between any of `separators`.
std::vector<std::string_view> split(std::string_view text, std::string_view separators = " \t");
/// Every line, empty ones too, without its LF or CRLF.
std::vector<std::string_view> split_lines(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// Both want the whole text to be the number, and ignore the locale.
std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<double> parse_number(std::string_view text);

/// `*` matches any run and `?` one character. Brackets are literal: C++ names are full of them.
bool glob_match(std::string_view pattern, std::string_view text);

/// Appends `item` unless it is already there.
void add_once(std::vector<std::string>& list, std::string_view item);

}  // namespace tallygrind::detail
