#include "stats/text/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

constexpr std::size_t gap = 2;
constexpr std::size_t narrowest_name = 16;

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

std::size_t characters(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

std::size_t offset_of_character(std::string_view text, std::size_t index) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (starts_character(text[at]) && index-- == 0) return at;
  }
  return text.size();
}

void narrow_names(const std::vector<Table::Column>& columns, std::vector<std::size_t>& widths,
                  std::size_t limit) {
  auto used = std::accumulate(widths.begin(), widths.end(), gap * widths.size());
  for (; used > limit; --used) {
    std::size_t* widest = nullptr;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (columns[i].align != Table::Align::name || widths[i] <= narrowest_name) continue;
      if (widest == nullptr || widths[i] > *widest) widest = &widths[i];
    }
    if (widest == nullptr) return;
    --*widest;
  }
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  for (const char c : valid_utf8(text)) {
    if (c == '\n') {
      shown += "\\n";
    } else if (c == '\t') {
      shown += ' ';
    } else if (static_cast<unsigned char>(c) < 0x20 || c == 0x7f) {
      shown += fmt::format("\\x{:02x}", static_cast<int>(c));
    } else {
      shown += c;
    }
  }
  return shown;
}

std::string indented(std::string_view text, std::string_view indent) {
  std::string shown;
  for (const std::string_view line : split_lines(text)) {
    if (!line.empty()) shown.append(indent).append(printable(line));
    shown += '\n';
  }
  return shown;
}

std::string abbreviate(std::string_view text, std::size_t width) {
  const std::size_t length = characters(text);
  if (length <= width || width < 4) return std::string(text);
  const std::size_t tail = (width - 3) / 3;
  return fmt::format("{}...{}", text.substr(0, offset_of_character(text, width - 3 - tail)),
                     text.substr(offset_of_character(text, length - tail)));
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

std::string Table::to_text(std::size_t width) const {
  std::vector<std::vector<std::string>> lines(1);
  for (const Column& column : columns) lines[0].push_back(column.heading);
  if (std::ranges::all_of(lines[0], &std::string::empty)) lines.clear();
  lines.insert(lines.end(), rows.begin(), rows.end());

  std::vector<std::size_t> widths(columns.size());
  for (auto& cells : lines) {
    cells.resize(columns.size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
      cells[i] = printable(cells[i]);
      widths[i] = std::max(widths[i], characters(cells[i]));
    }
  }
  if (width != 0) narrow_names(columns, widths, width);

  std::string text;
  for (const auto& cells : lines) {
    std::string line;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string cell = abbreviate(cells[i], widths[i]);
      const std::string padding(widths[i] - std::min(widths[i], characters(cell)), ' ');
      line.append(gap, ' ');
      line += columns[i].align == Align::right ? padding + cell : cell + padding;
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text.append(line).append("\n");
  }
  return text;
}

}  // namespace tallygrind::detail
