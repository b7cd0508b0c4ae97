#include "stats/io/json_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "stats/text/strings.hpp"
#include "stats/text/unicode.hpp"

namespace tallygrind::detail {
namespace {

constexpr std::size_t one_line = 0;

/// The text may be printed, so it must steer neither a terminal nor a CI log.
std::string string_text(std::string_view text) {
  // Most need no escape, and the library sets up a whole writer for each.
  const auto is_plain = [](char c) {
    return c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '#';
  };
  if (std::ranges::all_of(text, is_plain)) return std::string("\"").append(text) += '"';
  const auto escape = [](std::int32_t control) { return fmt::format("\\u{:04x}", control); };
  return replace_all(replace_controls(Json(valid_utf8(text)).dump(), escape), "##", "#\\u0023");
}

std::string scalar_text(const Json& json) {
  if (json.is_string()) return string_text(json.get_ref<const std::string&>());
  const double real = json.is_number_float() ? json.get<double>() : 0.5;
  const bool is_whole =
      json.is_number_integer() || (real == std::floor(real) && std::abs(real) < 0x1p53);
  return is_whole ? std::to_string(json.get<std::int64_t>()) : json.dump();
}

/// `indent` is that of the members.
void lay_out(std::string& text, const Json& json, std::size_t indent) {
  if (!json.is_structured() || json.empty()) {
    text += scalar_text(json);
    return;
  }
  if (json.is_array() && !json.front().is_object()) indent = one_line;
  text += json.is_array() ? '[' : '{';
  for (auto member = json.begin(); member != json.end(); ++member) {
    if (member != json.begin()) text += indent == one_line && json.is_object() ? ", " : ",";
    if (indent != one_line) text.append("\n").append(indent, ' ');
    if (json.is_object()) text.append(string_text(member.key())).append(": ");
    lay_out(text, *member, indent == one_line || json.is_array() ? one_line : indent + 2);
  }
  if (indent != one_line) text.append("\n").append(indent - 2, ' ');
  text += json.is_array() ? ']' : '}';
}

}  // namespace

std::string json_text(const Json& json) {
  std::string text;
  lay_out(text, json, 2);
  return text += '\n';
}

std::string json_text(Json top, std::size_t count,
                      const std::function<Json(std::size_t)>& make_benchmark) {
  top["benchmarks"] = Json::array();
  std::string text = json_text(top);
  if (count == 0) return text;
  text.erase(text.rfind(']'));
  for (std::size_t i = 0; i < count; ++i) {
    lay_out(text += i == 0 ? "\n    " : ",\n    ", make_benchmark(i), 6);
  }
  return text += "\n  ]\n}\n";
}

}  // namespace tallygrind::detail
