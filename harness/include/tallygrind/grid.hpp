#pragma once

#if __cplusplus < 201703L
#error "A tallygrind suite needs C++17 or later."
#endif

#if __cplusplus > 201703L
#include <concepts>
#endif
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace tallygrind {

/// A parameter's value, as it appears in a case's name.
class Value {
 public:
  Value(const char* text) : text_(text) {}
  Value(std::string text) : text_(std::move(text)) {}
  Value(double number);
  template <typename Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
  Value(Integer number) : text_(std::to_string(number)) {}

  const std::string& text() const { return text_; }
  bool operator==(const Value& other) const { return text_ == other.text_; }
#ifndef __cpp_impl_three_way_comparison
  bool operator!=(const Value& other) const { return text_ != other.text_; }
#endif

 private:
  std::string text_;
};

/// One choice of parameters. A parameter named "threads" is also the case's thread count.
struct Parameters {
  std::vector<std::pair<std::string, Value>> values{};
  std::vector<std::string> tags{};
  /// Iterations to count unless -n is given; 0 for the default.
  std::int64_t number = 0;

  /// Each throws if there is no such parameter, or it is not of that kind.
  const std::string& text(std::string_view name) const;
  std::int64_t integer(std::string_view name) const;
  double real(std::string_view name) const;
};

/// The cases of a benchmark. By default there is one, without parameters.
struct Grid {
  std::vector<Parameters> cases = std::vector<Parameters>(1);

  /// Every pairing of a case of ours with one of `other`.
  Grid operator*(const Grid& other) const;
  /// Ours, then those of `other`. A case in both appears once, with the tags of both.
  Grid operator+(const Grid& other) const;

  Grid tag(const std::string& name) const;
  Grid number(std::int64_t iterations) const;
  Grid where(const std::function<bool(const Parameters&)>& keep) const;
};

Grid values(const std::string& name, const std::vector<Value>& choices);
Grid rows(const std::vector<std::string>& names, const std::vector<std::vector<Value>>& choices);

/// Turns a uniform number in [0, 1) into a value of a parameter.
struct Distribution {
  std::string name;
  std::function<Value(double)> draw;
};

/// Whole numbers from `lowest` to `highest`, both included.
Distribution uniform(const std::string& name, std::int64_t lowest, std::int64_t highest);
Distribution log_uniform(const std::string& name, std::int64_t lowest, std::int64_t highest);
Distribution weighted(const std::string& name,
                      const std::vector<std::pair<Value, double>>& choices);

/// `count` different cases that meet `constraint`. A seed gives the same ones on any machine.
Grid sample(std::size_t count, std::uint64_t seed, const std::vector<Distribution>& distributions,
            const std::function<bool(const Parameters&)>& constraint = {});

namespace detail {

std::string type_name_in(std::string_view signature);

template <typename T>
std::string type_name() {
  // Compilers spell the integer types differently.
  if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool> && !std::is_same_v<T, char>) {
    return (std::is_signed_v<T> ? "int" : "uint") + std::to_string(8 * sizeof(T));
  } else {
    return type_name_in(__PRETTY_FUNCTION__);
  }
}

}  // namespace detail

/// Calls `action.template operator()<T>(grid)` for each type, where `grid` has the one parameter
/// `name` with the type's name, or its entry in `labels`. Nest it for pairs of types.
template <typename... Types, typename Action>
void for_types(const std::string& name, Action action,
               const std::vector<std::string>& labels = {}) {
  std::size_t index = 0;
  const auto label = [&](const std::string& own) {
    return labels.empty() ? own : labels.at(index++);
  };
  (action.template operator()<Types>(values(name, {label(detail::type_name<Types>())})), ...);
}

}  // namespace tallygrind
