#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tallygrind::detail {

/// Colour only repeats what the words and signs say.
enum class Tone : char { plain, strong, good, bad };

struct Terminal {
  /// 0 for a pipe or a file, where sentences are not wrapped.
  std::size_t width = 0;
  bool has_colour = false;

  std::size_t table_width() const { return width == 0 ? 120 : width; }
  std::string painted(std::string_view text, Tone tone) const;
};

struct Table {
  /// A `name` is the user's text: left-aligned, and code in Markdown.
  enum class Align : char { left, right, name };
  struct Column {
    std::string heading;
    Align align = Align::right;
  };
  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows{};
  /// Of each row's first cell. There may be fewer than rows.
  std::vector<Tone> tones{};

  void drop_empty_columns();
  /// As text, with the gap for `column` but not its cells.
  std::size_t width_without(std::size_t column) const;
  /// Aligned text. To fit the width names give way; if that is not enough, the columns go on in a
  /// second table, with the names again.
  std::string to_text(const Terminal& terminal = {}) const;
};

}  // namespace tallygrind::detail
