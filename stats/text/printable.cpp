#include "stats/text/printable.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

}  // namespace

std::size_t characters(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

std::size_t offset_of_character(std::string_view text, std::size_t index) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (starts_character(text[at]) && index-- == 0) return at;
  }
  return text.size();
}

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

std::string wrapped(std::string start, std::string_view text, std::size_t indent,
                    std::size_t width) {
  std::size_t used = characters(start);
  if (width < 40 || used + characters(text) <= width) return start.append(text).append("\n");
  std::string_view separator;
  std::vector<std::string_view> words;
  for (std::string_view rest : split(text, " ")) {
    for (; !rest.empty(); rest.remove_prefix(words.back().size())) {
      words.push_back(rest.substr(0, offset_of_character(rest, width - indent)));
    }
  }
  for (const std::string_view word : words) {
    if (!separator.empty() && used + 1 + characters(word) > width) {
      start.append("\n").append(indent, ' ');
      used = indent;
      separator = "";
    }
    start.append(separator).append(word);
    used += separator.size() + characters(word);
    separator = " ";
  }
  return start + "\n";
}

std::string abbreviate(std::string_view text, std::size_t width) {
  const std::size_t length = characters(text);
  if (length <= width || width < 4) return std::string(text);
  const std::size_t tail = (width - 3) / 3;
  return fmt::format("{}...{}", text.substr(0, offset_of_character(text, width - 3 - tail)),
                     text.substr(offset_of_character(text, length - tail)));
}

}  // namespace tallygrind::detail
