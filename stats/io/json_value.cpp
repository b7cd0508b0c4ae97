#include "stats/io/json_value.hpp"

#include <fmt/format.h>

#include <tallygrind/error.hpp>

namespace tallygrind::detail {

void JsonValue::require(bool condition, std::string_view expected) const {
  if (condition) return;
  throw Error(fmt::format("{} must be {}", key_.empty() ? "an item" : fmt::format("\"{}\"", key_),
                          expected));
}

const std::string& JsonValue::text() const {
  require(kind_ == Kind::text, "a string");
  return text_;
}

bool JsonValue::boolean() const {
  require(kind_ == Kind::boolean, "true or false");
  return integer_ != 0;
}

double JsonValue::number() const {
  require(kind_ == Kind::integer || kind_ == Kind::real, "a number");
  return kind_ == Kind::real ? real_ : static_cast<double>(integer_);
}

std::int64_t JsonValue::integer(std::int64_t lowest, std::int64_t highest) const {
  if (kind_ != Kind::integer || integer_ < lowest || integer_ > highest) {
    require(false, fmt::format("a whole number from {} to {}", lowest, highest));
  }
  return integer_;
}

const std::vector<JsonValue>& JsonValue::members() const {
  require(is_object(), "an object");
  return children_;
}

const std::vector<JsonValue>& JsonValue::items() const {
  require(kind_ == Kind::array && integers_.empty(), "an array of strings or objects");
  return children_;
}

const std::vector<std::int64_t>& JsonValue::integers() const {
  require(kind_ == Kind::array && children_.empty(), "an array of whole numbers");
  return integers_;
}

std::vector<double> JsonValue::numbers() const {
  require(kind_ == Kind::array, "an array of numbers");
  std::vector<double> values;
  values.reserve(integers_.size() + children_.size());
  for (const std::int64_t value : integers_) values.push_back(static_cast<double>(value));
  for (const JsonValue& item : children_) values.push_back(item.number());
  return values;
}

std::vector<std::string> JsonValue::texts() const {
  std::vector<std::string> values;
  for (const JsonValue& item : items()) values.push_back(item.text());
  return values;
}

const JsonValue* JsonValue::find(std::string_view name) const {
  const JsonValue* found = nullptr;
  for (const JsonValue& member : members()) {
    if (member.key_ != name) continue;
    if (found != nullptr) throw Error(fmt::format("\"{}\" appears twice", name));
    found = &member;
  }
  return found != nullptr && found->kind_ != Kind::null ? found : nullptr;
}

const JsonValue& JsonValue::at(std::string_view name) const {
  const JsonValue* const member = find(name);
  if (member == nullptr) throw Error(fmt::format("\"{}\" is missing", name));
  return *member;
}

}  // namespace tallygrind::detail
