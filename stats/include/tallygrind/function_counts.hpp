#pragma once

#include <functional>
#include <string>
#include <tallygrind/printing.hpp>
#include <vector>

namespace tallygrind {

struct FunctionCount {
  std::string name{};
  std::string object{};
  /// Fractions come from scaling alone; whole counts are exact up to 2^53.
  double count = 0;
  double calls = 0;
  bool operator==(const FunctionCount&) const = default;
};

/// Self or inclusive counts by function, as a value to calculate with. Rows are ordered from the
/// highest count to the lowest; equal functions are merged and rows of zeros dropped.
class FunctionCounts {
 public:
  FunctionCounts() = default;
  explicit FunctionCounts(std::vector<FunctionCount> rows, bool inclusive = false);

  bool inclusive() const { return inclusive_; }
  auto begin() const { return rows_.begin(); }
  auto end() const { return rows_.end(); }
  std::size_t size() const { return rows_.size(); }
  bool empty() const { return rows_.empty(); }
  const FunctionCount& operator[](std::size_t index) const { return rows_.at(index); }

  /// Of self counts, the total. Inclusive counts overlap, so their sum is larger.
  double sum() const;
  FunctionCounts filter(const std::function<bool(const FunctionCount&)>& keep) const;
  /// Renames each function; those that end up alike are added together.
  FunctionCounts transform(const std::function<std::string(const std::string&)>& rename) const;

  /// Mixing self and inclusive counts throws `UsageError`.
  FunctionCounts operator+(const FunctionCounts& other) const;
  FunctionCounts operator-(const FunctionCounts& other) const { return *this + other * -1; }
  FunctionCounts operator*(double factor) const;
  FunctionCounts operator/(double divisor) const;
  friend FunctionCounts operator*(double factor, const FunctionCounts& counts) {
    return counts * factor;
  }
  bool operator==(const FunctionCounts&) const = default;

 private:
  FunctionCounts edited(const std::function<void(FunctionCount&)>& edit) const;

  std::vector<FunctionCount> rows_;
  bool inclusive_ = false;
};

std::string to_string(const FunctionCounts& counts);
template <>
inline constexpr bool detail::is_printable<FunctionCounts> = true;

}  // namespace tallygrind
