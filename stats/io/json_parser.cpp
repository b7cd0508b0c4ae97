#include <cmath>
#include <nlohmann/json.hpp>
#include <tallygrind/error.hpp>

#include "stats/io/json_value.hpp"
#include "stats/text/printable.hpp"

// The library's lexer is flattened, because it otherwise makes several calls for each byte. Doing
// that to the whole parser would copy the lexer many times, and take g++ minutes.
namespace nlohmann::detail {
template __attribute__((flatten)) lexer_base<json>::token_type
lexer<json, iterator_input_adapter<const char*>>::scan();
}  // namespace nlohmann::detail

namespace tallygrind::detail {

/// The SAX handler that nlohmann/json drives.
class JsonBuilder {
 public:
  using Take = std::function<void(const JsonValue&, const JsonValue&)>;
  using Kind = JsonValue::Kind;

  JsonBuilder(std::string_view streamed_key, const Take& take)
      : streamed_key_(streamed_key), take_(take) {}
  JsonValue finish() && { return std::move(top_); }

  bool null() { return add(Kind::null) != nullptr; }
  bool boolean(bool value) {
    add(Kind::boolean)->integer_ = value ? 1 : 0;
    return true;
  }
  [[gnu::always_inline]] bool number_integer(std::int64_t value) {
    if (!open_.empty() && open_.back()->kind_ == Kind::array && open_.back()->children_.empty()) {
      std::vector<std::int64_t>& integers = open_.back()->integers_;
      if (integers.empty()) integers.reserve(32);
      integers.push_back(value);
    } else {
      add(Kind::integer)->integer_ = value;
    }
    return true;
  }
  [[gnu::always_inline]] bool number_unsigned(std::uint64_t value) {
    if (value > INT64_MAX) return number_float(static_cast<double>(value), {});
    return number_integer(static_cast<std::int64_t>(value));
  }
  bool number_float(double value, const std::string& /*spelling*/) {
    // Some writers spell 100 as 100.0 or 1e2.
    if (std::abs(value) < 0x1p53 && value == std::floor(value)) {
      return number_integer(static_cast<std::int64_t>(value));
    }
    add(Kind::real)->real_ = value;
    return true;
  }
  bool string(const std::string& value) {
    add(Kind::text)->text_ = value;
    return true;
  }
  static bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }
  bool key(const std::string& name) {
    open_.back()->children_.emplace_back().key_ = name;
    return true;
  }
  bool start_object(std::size_t /*size*/) { return open(Kind::object); }
  bool start_array(std::size_t /*size*/) { return open(Kind::array); }
  bool end_array() {
    open_.pop_back();
    return true;
  }
  bool end_object() {
    open_.pop_back();
    if (open_.size() == 2 && open_[1]->kind_ == Kind::array && open_[1]->key_ == streamed_key_) {
      take_(open_[1]->children_.back(), top_);
      open_[1]->children_.pop_back();
      held_ = 0;
    }
    return true;
  }
  static bool parse_error(std::size_t /*offset*/, const std::string& /*token*/,
                          const std::exception& error) {
    const std::string_view message = error.what();
    throw Error("it is not valid JSON: " + abbreviate(message.substr(message.find("] ") + 2), 200));
  }

 private:
  static constexpr std::size_t max_depth = 32;
  static constexpr std::size_t max_held_values = 16'000'000;

  JsonValue* add(Kind kind) {
    if (++held_ > max_held_values) {
      throw Error("one entry has over 16,000,000 values, which is the limit");
    }
    // A member was made when its key came.
    if (!open_.empty() && !open_.back()->is_object()) open_.back()->children_.emplace_back();
    JsonValue* const value = open_.empty() ? &top_ : &open_.back()->children_.back();
    value->kind_ = kind;
    return value;
  }

  bool open(Kind kind) {
    if (open_.size() == max_depth) throw Error("it nests deeper than the limit of 32 levels");
    open_.push_back(add(kind));
    if (kind == Kind::object) open_.back()->children_.reserve(10);
    return true;
  }

  std::string_view streamed_key_;
  const Take& take_;
  JsonValue top_;
  std::vector<JsonValue*> open_;
  std::size_t held_ = 0;
};

JsonValue parse_json(std::string_view text, std::string_view streamed_key,
                     const JsonBuilder::Take& take) {
  JsonBuilder builder(streamed_key, take);
  nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &builder);
  return std::move(builder).finish();
}

}  // namespace tallygrind::detail
