#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <cmath>
#include <tallygrind/error.hpp>

#include "stats/io/json_outline.hpp"
#include "stats/io/json_value.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {

/// Copies what simdjson has parsed into our values, an entry at a time.
class JsonBuilder {
 public:
  using Take = std::function<void(const JsonValue&, const JsonValue&)>;

  JsonBuilder(std::string_view text, std::string_view streamed_key, const Take& take)
      : text_(text), outline_(outline_of(text)), streamed_key_(streamed_key), take_(take) {}

  JsonValue build() && {
    simdjson::dom::parser parser;
    fill(top_, parse(parser, outline_.frame, text_), 0);
    return std::move(top_);
  }

 private:
  using Element = simdjson::dom::element;
  using Kind = JsonValue::Kind;

  /// `piece` stands for `part` of the text.
  Element parse(simdjson::dom::parser& parser, std::string_view piece,
                std::string_view part) const {
    Element root;
    const simdjson::error_code error = parser.parse(piece.data(), piece.size()).get(root);
    if (error == simdjson::SUCCESS) return root;
    const std::size_t first = line_at(text_, part.begin());
    const std::size_t last = line_at(text_, part.end());
    std::string_view cause = simdjson::error_message(error);
    if (cause.ends_with('.')) cause.remove_suffix(1);
    throw Error(fmt::format(
        "it is not valid JSON in {}: {}",
        first == last ? fmt::format("line {}", first) : fmt::format("lines {} to {}", first, last),
        cause));
  }

  /// Some writers spell 100 as 100.0 or 1e2.
  static bool get_whole(Element element, std::int64_t& whole) {
    if (element.get(whole) == simdjson::SUCCESS) return true;
    double real = 0;
    if (element.get(real) != simdjson::SUCCESS || std::abs(real) >= 0x1p53) return false;
    whole = static_cast<std::int64_t>(real);
    return real == std::floor(real);
  }

  /// Writes over `value`, so that each entry reuses the memory of the one before.
  void fill(JsonValue& value, Element element, int depth) {
    if (++held_ > most_json_values) throw too_many_json_values();
    if (depth == JsonOutline::entry_depth && element.is_object()) {
      const std::string_view entry = outline_.entries.at(entries_read_++);
      element = parse(entry_parser_, entry, entry);
    }
    value.integers_.clear();
    std::size_t children = 0;
    const auto next_child = [&](std::string_view key) -> JsonValue& {
      if (children == value.children_.size()) value.children_.emplace_back();
      value.children_[children].key_ = key;
      return value.children_[children++];
    };
    if (element.is_object()) {
      value.kind_ = Kind::object;
      for (const auto member : simdjson::dom::object(element)) {
        fill(next_child(member.key), member.value, depth + 1);
      }
    } else if (element.is_array()) {
      value.kind_ = Kind::array;
      const bool is_streamed = depth == 1 && value.key_ == streamed_key_;
      for (const Element item : simdjson::dom::array(element)) {
        if (std::int64_t whole = 0; children == 0 && get_whole(item, whole)) {
          value.integers_.push_back(whole);
        } else if (is_streamed && item.is_object()) {
          held_ = 0;
          fill(streamed_, item, depth + 1);
          take_(streamed_, top_);
        } else {
          fill(next_child(""), item, depth + 1);
        }
      }
    } else if (element.is_string()) {
      value.kind_ = Kind::text;
      value.text_ = std::string_view(element);
    } else if (element.is_bool()) {
      value.kind_ = Kind::boolean;
      value.integer_ = static_cast<bool>(element) ? 1 : 0;
    } else if (element.is_null()) {
      value.kind_ = Kind::null;
    } else {
      value.kind_ = get_whole(element, value.integer_) ? Kind::integer : Kind::real;
      value.real_ = static_cast<double>(element);
    }
    value.children_.resize(children);
  }

  std::string_view text_;
  JsonOutline outline_;
  std::string_view streamed_key_;
  const Take& take_;
  simdjson::dom::parser entry_parser_;
  std::size_t entries_read_ = 0;
  std::size_t held_ = 0;
  JsonValue top_;
  JsonValue streamed_;
};

JsonValue parse_json(std::string_view text, std::string_view streamed_key,
                     const JsonBuilder::Take& take) {
  consume(text, "\xEF\xBB\xBF");
  return JsonBuilder(text, streamed_key, take).build();
}

}  // namespace tallygrind::detail
