#include "stats/text/printable.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

std::string spelt_out(std::int32_t control) {
  return control < 0x80 ? fmt::format("\\x{:02x}", control) : fmt::format("\\u{:04x}", control);
}

}  // namespace

std::string printable(std::string_view text) {
  return replace_controls(text, [](std::int32_t control) -> std::string {
    if (control == '\t') return " ";
    return control == '\n' ? "\\n" : spelt_out(control);
  });
}

std::string printable_lines(std::string_view text) {
  return replace_controls(text, [](std::int32_t control) {
    return control == '\n' || control == '\t' ? std::string(1, static_cast<char>(control))
                                              : spelt_out(control);
  });
}

std::string inert_in_logs(std::string_view text) {
  std::string inert;
  for (std::string_view line : split_lines(text)) {
    // GitHub skips every kind of space before "::".
    const std::size_t start = line.find("::");
    const bool may_be_command =
        start != std::string_view::npos && is_all_space(line.substr(0, start));
    if (may_be_command) {
      inert.append(line.substr(0, start)).append("\\");
      line.remove_prefix(start);
    }
    inert.append(line).append("\n");
  }
  // The older form, and those of Azure and TeamCity, work anywhere in a line.
  for (const std::string_view start : {"##[", "##vso[", "##teamcity["}) {
    inert = replace_all(inert, start, fmt::format("#\\{}", start.substr(1)));
  }
  return inert;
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
  std::size_t used = display_width(start);
  if (width < 40 || used + display_width(text) <= width) return start.append(text).append("\n");
  std::string_view separator;
  std::vector<std::string_view> words;
  for (std::string_view rest : split(text, " ")) {
    for (; !rest.empty(); rest.remove_prefix(words.back().size())) {
      words.push_back(rest.substr(0, bytes_that_fit(rest, width - indent)));
    }
  }
  for (const std::string_view word : words) {
    if (!separator.empty() && used + 1 + display_width(word) > width) {
      start.append("\n").append(indent, ' ');
      used = indent;
      separator = "";
    }
    start.append(separator).append(word);
    used += separator.size() + display_width(word);
    separator = " ";
  }
  return start + "\n";
}

std::string abbreviate(std::string_view text, std::size_t width) {
  const std::size_t length = display_width(text);
  if (length <= width || width < 4) return std::string(text);
  const std::size_t tail = (width - 3) / 3;
  // One column more, in case a wide character lies across the cut.
  std::string_view end = text.substr(bytes_that_fit(text, length - tail));
  if (display_width(end) > tail) end = text.substr(bytes_that_fit(text, length - tail + 1));
  return fmt::format("{}...{}", text.substr(0, bytes_that_fit(text, width - 3 - tail)), end);
}

}  // namespace tallygrind::detail
