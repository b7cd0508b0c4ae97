#include "stats/text/json_writer.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "stats/text/strings.hpp"

namespace tallygrind::detail {

void JsonWriter::new_line() { text_.append("\n").append(2 * levels_.size(), ' '); }

JsonWriter& JsonWriter::literal(std::string_view text) {
  if (!std::exchange(after_key_, false) && !levels_.empty()) {
    Level& level = levels_.back();
    const bool first = std::exchange(level.empty, false);
    if (!first) text_ += ',';
    if (level.layout == Layout::lines) {
      new_line();
    } else if (!first && level.closer == '}') {
      text_ += ' ';
    }
  }
  text_ += text;
  return *this;
}

JsonWriter& JsonWriter::open(char opener, char closer, Layout layout) {
  literal(std::string_view(&opener, 1));
  levels_.push_back({closer, layout});
  return *this;
}

JsonWriter& JsonWriter::end() {
  const Level level = levels_.back();
  levels_.pop_back();
  if (level.layout == Layout::lines && !level.empty) new_line();
  text_ += level.closer;
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  text_ += ": ";
  after_key_ = true;
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  literal("\"");
  for (const char c : valid_utf8(text)) {
    if (c == '"' || c == '\\') text_ += '\\';
    if (c == '\n') {
      text_ += "\\n";
    } else if (static_cast<unsigned char>(c) < 0x20) {
      text_ += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      text_ += c;
    }
  }
  text_ += '"';
  return *this;
}

JsonWriter& JsonWriter::value(double number) {
  if (!std::isfinite(number)) return literal("null");
  return literal(number == 0 ? "0" : fmt::to_string(number));
}

}  // namespace tallygrind::detail
