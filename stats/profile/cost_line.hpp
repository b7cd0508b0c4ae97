#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <span>
#include <string_view>
#include <tallygrind/costs.hpp>
#include <tallygrind/error.hpp>

#include "stats/profile/checked_sum.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {

/// Walks the blank-separated positions and costs of one profile line. This is the reader's hot
/// path, and is inlined whole so that the cursor stays in a register.
class CostLine {
 public:
  explicit CostLine(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) {}

  [[gnu::always_inline]] bool at_end() {
    while (at_ != end_ && is_blank(*at_)) ++at_;
    return at_ == end_;
  }

  /// A decimal or hexadecimal position, or `+n`, `-n` or `*` relative to `base`.
  [[gnu::always_inline]] std::uint64_t position(std::uint64_t base) {
    if (at_end()) fail("a position is missing");
    if (take('*')) return base;
    if (take('+')) return base + number();
    if (take('-')) return base - number();
    return number();
  }

  /// Cachegrind writes `.` for zero, and its differences are negative.
  [[gnu::always_inline]] Cost cost() {
    if (at_end()) fail("a count is missing");
    if (take('.')) {
      if (!at_field_end()) not_a_number();
      return 0;
    }
    const bool negative = take('-');
    const std::uint64_t value = number();
    if (value > static_cast<std::uint64_t>(max_cost)) fail("a cost is over 2^60");
    return negative ? -static_cast<Cost>(value) : static_cast<Cost>(value);
  }

  /// Takes a number that wrapped below zero, if one comes next.
  bool take_wrapped() {
    std::uint64_t value = 0;
    if (at_end() || end_ - at_ < 20) return false;
    const char* const after = std::from_chars(at_, end_, value).ptr;
    if (value < 0 - static_cast<std::uint64_t>(max_cost)) return false;
    at_ = after;
    return true;
  }

 private:
  [[gnu::always_inline]] bool take(char c) {
    if (at_ == end_ || *at_ != c) return false;
    ++at_;
    return true;
  }

  [[gnu::always_inline]] bool at_field_end() const { return at_ == end_ || is_blank(*at_); }

  [[gnu::always_inline]] std::uint64_t number() {
    const char* const start = at_;
    std::uint64_t value = 0;
    for (; at_ != end_ && is_digit(*at_); ++at_) {
      value = value * 10 + static_cast<unsigned>(*at_ - '0');
    }
    if (at_ - start == 1 && value == 0 && take('x')) return hexadecimal();
    if (at_ == start || at_ - start > 19 || !at_field_end()) not_a_number();
    return value;
  }

  [[gnu::always_inline]] std::uint64_t hexadecimal() {
    const char* const start = at_;
    std::uint64_t value = 0;
    for (; !at_field_end(); ++at_) {
      const unsigned letter = (static_cast<unsigned char>(*at_) | 0x20U) - 'a';
      if (!is_digit(*at_) && letter > 5) not_a_number();
      value = value * 16 + (is_digit(*at_) ? static_cast<unsigned>(*at_ - '0') : letter + 10);
    }
    if (at_ == start || at_ - start > 16) not_a_number();
    return value;
  }

  [[noreturn, gnu::noinline]] static void fail(const char* problem) { throw Error(problem); }
  [[noreturn]] static void not_a_number() { fail("expected a whole number of 64 bits"); }

  const char* at_;
  const char* end_;
};

/// Sums the costs of consecutive lines far faster than `Costs`, which checks each addition.
class CostRun {
 public:
  /// False if the sums must be taken before any more is added, lest they overflow.
  [[gnu::always_inline]] bool add(std::span<const Cost> costs) {
    size_ = std::max(size_, costs.size());
    Cost bits = 0;
    for (std::size_t i = 0; i < costs.size(); ++i) bits |= sums_[i] += costs[i];
    return bits >= 0 && bits < max_cost / 2;
  }
  std::span<const Cost> costs() const { return {sums_.data(), size_}; }
  void clear() {
    for (; size_ != 0; --size_) sums_[size_ - 1] = 0;
  }

 private:
  std::array<Cost, 64> sums_{};
  std::size_t size_ = 0;
};

/// These two move `at` past a number, or give false for what needs a closer look.
[[gnu::always_inline]] inline bool read_digits(const char*& at, std::uint64_t& value) {
  const auto digit = [&] { return static_cast<unsigned char>(*at) - std::uint64_t{'0'}; };
  value = digit();
  if (value > 9) return false;
  const char* const start = at;
  for (++at; digit() <= 9; ++at) value = value * 10 + digit();
  return at - start < 18;
}

[[gnu::always_inline]] inline bool read_position(const char*& at, const char* end,
                                                 std::uint64_t& position) {
  const char sign = *at;
  if (sign == '*') {
    ++at;
    return true;
  }
  if (sign == '+' || sign == '-') {
    std::uint64_t step = 0;
    if (!read_digits(++at, step)) return false;
    position += sign == '+' ? step : 0 - step;
    return true;
  }
  if (sign != '0' || at[1] != 'x') return read_digits(at, position);
  const auto [after, error] = std::from_chars(at + 2, end, position, 16);
  at = after;
  return error == std::errc();
}

/// Reads the shape that most lines have: `count` positions and up to as many costs as `costs` has
/// room for, a single space apart. The positions are relative to `position`, and
/// replace it. Gives the number of costs, or nothing for any other line, which is `CostLine`'s to
/// read or refuse. The byte after `text` must be its line end.
template <std::size_t Size>
[[gnu::always_inline]] inline std::optional<std::size_t> read_plain_line(
    std::string_view text, std::size_t count, std::array<std::uint64_t, Size>& position,
    std::span<Cost> costs) {
  const char* at = text.data();
  const char* const end = at + text.size();
  for (std::size_t i = 0; i < count; ++i) {
    if (i != 0 && *at++ != ' ') return std::nullopt;
    if (!read_position(at, end, position[i])) return std::nullopt;
  }
  std::size_t found = 0;
  for (; at != end; ++found) {
    if (*at++ != ' ') return std::nullopt;
    if (at == end) break;
    std::uint64_t value = 0;
    if (found == costs.size() || !read_digits(at, value)) return std::nullopt;
    costs[found] = static_cast<Cost>(value);
  }
  return found;
}

}  // namespace tallygrind::detail
