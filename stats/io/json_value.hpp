#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace tallygrind::detail {

/// A parsed JSON value. Each accessor throws an `Error` that names the key when the type is wrong.
///
/// simdjson does the parsing. The tree is ours, so that only one file compiles its large header.
class JsonValue {
 public:
  bool is_object() const { return kind_ == Kind::object; }
  const std::string& key() const { return key_; }

  const std::string& text() const;
  bool boolean() const;
  double number() const;
  std::int64_t integer(std::int64_t lowest, std::int64_t highest) const;
  const std::vector<JsonValue>& members() const;
  /// For arrays of strings and objects; those of numbers are kept flat.
  const std::vector<JsonValue>& items() const;
  const std::vector<std::int64_t>& integers() const;
  std::vector<double> numbers() const;
  std::vector<std::string> texts() const;

  /// Null if the member is absent or null.
  const JsonValue* find(std::string_view name) const;
  const JsonValue& at(std::string_view name) const;

 private:
  friend class JsonBuilder;
  enum class Kind : char { null, boolean, integer, real, text, array, object };
  void require(bool condition, std::string_view expected) const;

  Kind kind_ = Kind::null;
  std::int64_t integer_ = 0;
  double real_ = 0;
  std::string key_;
  std::string text_;
  std::vector<JsonValue> children_;
  std::vector<std::int64_t> integers_;  ///< An array's items, for as long as all are integers.
};

/// Parses `text`. Each object in the top level's array `streamed_key` goes to `take` and is then
/// dropped, so memory holds one at a time. `take` also gets the top level as read so far.
JsonValue parse_json(std::string_view text, std::string_view streamed_key,
                     const std::function<void(const JsonValue& item, const JsonValue& top)>& take);

}  // namespace tallygrind::detail
