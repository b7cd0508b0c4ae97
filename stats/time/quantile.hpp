#pragma once

#include <algorithm>
#include <cmath>
#include <tallygrind/error.hpp>
#include <vector>

namespace tallygrind::detail {

/// Interpolates linearly between order statistics, as NumPy and PyTorch do.
inline double quantile(std::vector<double> values, double fraction) {
  if (values.empty()) throw Error("the measurement has no samples");
  std::ranges::sort(values);
  const double rank = fraction * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(rank);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                   rank - std::floor(rank));
}

inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

/// Half the width of a 95% interval for the median: the notch of McGill, Tukey and Larsen (1978).
inline double median_uncertainty(const std::vector<double>& values) {
  const double iqr = quantile(values, 0.75) - quantile(values, 0.25);
  return 1.58 * iqr / std::sqrt(static_cast<double>(values.size()));
}

}  // namespace tallygrind::detail
