#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tallygrind::detail {

/// `text` on one line with control characters spelt out, so that it cannot steer a terminal.
std::string printable(std::string_view text);
/// As `printable`, but keeps line breaks and puts `indent` before each line.
std::string indented(std::string_view text, std::string_view indent);
/// Cuts the middle out of `text` if it is wider than `width` characters.
std::string abbreviate(std::string_view text, std::size_t width);

struct Table {
  /// A `name` is the user's text: left-aligned, and code in Markdown.
  enum class Align : char { left, right, name };
  struct Column {
    std::string heading;
    Align align = Align::right;
  };
  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows{};

  void drop_empty_columns();
  /// Aligned text. Names give way to fit `width` (0: no limit).
  std::string to_text(std::size_t width = 0) const;
};

}  // namespace tallygrind::detail
