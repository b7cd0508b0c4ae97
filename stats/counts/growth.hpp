#pragma once

#include <array>
#include <string_view>
#include <vector>

namespace tallygrind::detail {

/// How well `a + b * f(n)` fits the costs at some sizes, for each usual f.
struct Growth {
  static constexpr std::array<std::string_view, 6> names{"O(1)",       "O(log n)", "O(n)",
                                                         "O(n log n)", "O(n^2)",   "O(n^3)"};
  /// The root mean square of the relative errors.
  std::array<double, names.size()> errors{};
  std::size_t best = 0;

  /// Sizes and costs must be positive.
  static Growth fit(const std::vector<double>& sizes, const std::vector<double>& costs);

  double error() const { return errors.at(best); }
  bool is_clear() const { return error() <= 0.1; }
  std::string_view name() const { return is_clear() ? names.at(best) : "unclear"; }
  /// Whether these costs cannot be said to grow as those of `other` do.
  bool rules_out(const Growth& other) const;
};

}  // namespace tallygrind::detail
