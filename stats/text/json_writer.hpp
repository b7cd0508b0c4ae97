#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tallygrind::detail {

/// Writes JSON as it goes, with a choice of layout for each object and array. Results hold millions
/// of values and are diffed in git, so a tree in memory with one layout for all would not do.
class JsonWriter {
 public:
  enum class Layout : bool { lines, one_line };

  JsonWriter& begin_object(Layout layout = Layout::lines) { return open('{', '}', layout); }
  JsonWriter& begin_array(Layout layout = Layout::lines) { return open('[', ']', layout); }
  JsonWriter& end();
  JsonWriter& key(std::string_view name);

  /// Bytes that are not UTF-8 are spelt out.
  JsonWriter& value(std::string_view text);
  /// Whole numbers get no fraction, and what is not finite becomes null.
  JsonWriter& value(double number);
  template <std::integral Integer>
  JsonWriter& value(Integer number) {
    if constexpr (std::same_as<Integer, bool>) {
      return literal(number ? "true" : "false");
    } else {
      return literal(std::to_string(number));
    }
  }
  template <typename Item>
  JsonWriter& value(const std::vector<Item>& items) {
    begin_array(Layout::one_line);
    for (const Item& item : items) value(item);
    return end();
  }
  template <typename Value>
  JsonWriter& field(std::string_view name, const Value& content) {
    return key(name).value(content);
  }

  std::string finish() && { return std::move(text_ += '\n'); }

 private:
  struct Level {
    char closer;
    Layout layout;
    bool empty = true;
  };

  JsonWriter& open(char opener, char closer, Layout layout);
  JsonWriter& literal(std::string_view text);
  void new_line();

  std::string text_;
  std::vector<Level> levels_;
  bool after_key_ = false;
};

}  // namespace tallygrind::detail
