#include "stats/io/json_outline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace tallygrind::detail {
namespace {

constexpr int deepest_json = 32;

constexpr std::array<bool, 256> shapes_json = [] {
  std::array<bool, 256> table{};
  for (const char mark : std::string_view("\"{}[]<")) {
    table[static_cast<unsigned char>(mark)] = true;
  }
  return table;
}();

/// The place of the quote that ends the string, or the text's size.
std::size_t closing_quote(std::string_view text, std::size_t at) {
  while ((at = text.find('"', at + 1)) != std::string_view::npos) {
    const std::size_t backslashes = at - 1 - text.find_last_not_of('\\', at - 1);
    if (backslashes % 2 == 0) return at;
  }
  return text.size();
}

}  // namespace

std::size_t line_at(std::string_view text, const char* place) {
  return static_cast<std::size_t>(std::count(text.begin(), place, '\n')) + 1;
}

JsonOutline outline_of(std::string_view text) {
  const auto fault = [&](std::size_t at, std::string_view cause) {
    return Error(fmt::format("it is not valid JSON in line {}: {}",
                             line_at(text, text.begin() + at), cause));
  };
  JsonOutline outline;
  std::vector<std::size_t> open;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char mark = text[at];
    if (!shapes_json[static_cast<unsigned char>(mark)]) continue;
    if (mark == '"') {
      at = closing_quote(text, at);
    } else if (mark == '<') {
      throw fault(at, "it has a <, such as a merge conflict leaves");
    } else if (mark == '{' || mark == '[') {
      if (open.size() == deepest_json) throw Error("it nests deeper than the limit of 32 levels");
      open.push_back(at);
    } else {
      if (open.empty() || text[open.back()] != (mark == '}' ? '{' : '[')) {
        throw fault(at, fmt::format("its {} closes nothing", mark));
      }
      const std::size_t start = open.back();
      open.pop_back();
      if (mark != '}' || open.size() != JsonOutline::entry_depth) continue;
      if (outline.entries.size() == most_json_values) throw too_many_json_values();
      outline.entries.push_back(text.substr(start, at + 1 - start));
      outline.frame.append(text, copied, start - copied).append("{}");
      copied = at + 1;
    }
  }
  if (!open.empty()) {
    throw fault(open.back(), fmt::format("its {} is never closed", text[open.back()]));
  }
  outline.frame.append(text, copied);
  return outline;
}

}  // namespace tallygrind::detail
