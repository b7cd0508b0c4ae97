#include "stats/text/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "stats/text/printable.hpp"

namespace tallygrind::detail {
namespace {

constexpr std::size_t gap = 2;
constexpr std::size_t narrowest_name = 20;

/// A column, ready to print.
struct Strip {
  Table::Align align;
  /// The heading first.
  std::vector<std::string> cells{};
  std::size_t width = 0;
  bool is_first = false;

  bool is_name() const { return align == Table::Align::name; }
  std::size_t least_width() const {
    return gap + (is_name() ? std::min(width, narrowest_name) : width);
  }
};

std::size_t least_width(const std::vector<Strip>& strips) {
  return std::transform_reduce(strips.begin(), strips.end(), std::size_t{0}, std::plus(),
                               [](const Strip& strip) { return strip.least_width(); });
}

std::vector<std::vector<Strip>> split_to_fit(const std::vector<Strip>& strips, std::size_t limit) {
  if (least_width(strips) <= limit) return {strips};
  const auto key = std::ranges::find_if(strips, &Strip::is_name);
  const std::vector<Strip> start{key == strips.end() ? strips[0] : *key};
  std::vector<std::vector<Strip>> parts{start};
  for (auto strip = strips.begin(); strip != strips.end(); ++strip) {
    if (strip == (key == strips.end() ? strips.begin() : key)) continue;
    if (parts.back().size() > 1 && least_width(parts.back()) + strip->least_width() > limit) {
      parts.push_back(start);
    }
    parts.back().push_back(*strip);
  }
  return parts;
}

void narrow_names(std::vector<Strip>& strips, std::size_t limit) {
  std::size_t used = 0;
  for (Strip& strip : strips) {
    if (strip.is_name()) strip.width = std::min(strip.width, std::max(limit, narrowest_name));
    used += gap + strip.width;
  }
  for (; used > limit; --used) {
    Strip& widest = *std::ranges::max_element(
        strips, {}, [](const Strip& strip) { return strip.is_name() ? strip.width : 0; });
    if (!widest.is_name() || widest.width <= narrowest_name) return;
    --widest.width;
  }
}

/// Unless two different names would then look alike. Those stay long, and are wrapped.
void abbreviate_names(Strip& strip) {
  std::map<std::string, std::string_view> full_names;
  for (const std::string& cell : strip.cells) {
    if (full_names.emplace(abbreviate(cell, strip.width), cell).first->second != cell) return;
  }
  for (std::string& cell : strip.cells) cell = abbreviate(cell, strip.width);
}

/// Takes from each cell of the row what fits on one line.
std::string take_line(std::vector<Strip>& strips, std::size_t row, Tone tone,
                      const Terminal& terminal) {
  std::string line;
  for (Strip& strip : strips) {
    std::string& rest = strip.cells[row];
    const std::string piece = rest.substr(0, bytes_that_fit(rest, strip.width));
    rest.erase(0, piece.size());
    const std::string padding(strip.width - display_width(piece), ' ');
    const std::string shown =
        terminal.painted(piece, strip.is_first || row == 0 ? tone : Tone::plain);
    line.append(gap, ' ').append(strip.align == Table::Align::right ? padding + shown
                                                                    : shown + padding);
  }
  line.erase(line.find_last_not_of(' ') + 1);
  return line + "\n";
}

std::string printed(std::vector<Strip> strips, const std::vector<Tone>& tones,
                    const Terminal& terminal) {
  narrow_names(strips, terminal.table_width());
  for (Strip& strip : strips) {
    if (strip.is_name()) abbreviate_names(strip);
  }
  std::string text;
  for (std::size_t row = 0; row < strips[0].cells.size(); ++row) {
    const Tone own = row - 1 < tones.size() ? tones[row - 1] : Tone::plain;
    while (std::ranges::any_of(strips,
                               [&](const Strip& strip) { return !strip.cells[row].empty(); })) {
      text += take_line(strips, row, row == 0 ? Tone::strong : own, terminal);
    }
  }
  return text;
}

}  // namespace

std::string Terminal::painted(std::string_view text, Tone tone) const {
  if (!has_colour || tone == Tone::plain || text.empty()) return std::string(text);
  static constexpr std::array codes{"0", "1", "1;36", "1;31"};
  return fmt::format("\033[{}m{}\033[0m", codes.at(static_cast<std::size_t>(tone)), text);
}

void Table::drop_empty_columns() {
  for (auto& cells : rows) cells.resize(columns.size());
  for (std::size_t i = columns.size(); i-- > 0;) {
    if (!std::ranges::all_of(rows, [&](const auto& cells) { return cells[i].empty(); })) continue;
    const auto offset = static_cast<std::ptrdiff_t>(i);
    columns.erase(columns.begin() + offset);
    for (auto& cells : rows) cells.erase(cells.begin() + offset);
  }
}

std::size_t Table::width_without(std::size_t column) const {
  std::size_t total = gap;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    std::size_t width = 0;
    for (const auto& cells : rows) {
      width = std::max(width, i < cells.size() ? display_width(cells[i]) : 0);
    }
    if (i != column && width != 0) {
      total += gap + std::max(width, display_width(columns[i].heading));
    }
  }
  return total;
}

std::string Table::to_text(const Terminal& terminal) const {
  if (columns.empty()) return {};
  std::vector<Strip> strips;
  strips.reserve(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    Strip& strip =
        strips.emplace_back(Strip{columns[i].align, {printable(columns[i].heading)}, 0, i == 0});
    for (const auto& cells : rows) {
      strip.cells.push_back(i < cells.size() ? printable(cells[i]) : "");
    }
    for (const std::string& cell : strip.cells) {
      strip.width = std::max(strip.width, display_width(cell));
    }
  }
  std::string text;
  for (std::vector<Strip>& part : split_to_fit(strips, terminal.table_width())) {
    text += (text.empty() ? "" : "\n") + printed(std::move(part), tones, terminal);
  }
  return text;
}

}  // namespace tallygrind::detail
