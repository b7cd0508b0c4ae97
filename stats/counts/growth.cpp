#include "stats/counts/growth.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tallygrind::detail {
namespace {

double shape_at(std::size_t shape, double n) {
  return std::array{1.0, std::log2(n), n, n * std::log2(n), n * n, n * n * n}.at(shape);
}

/// Least squares, weighted so that small sizes count as much as large ones.
double error_of_shape(std::size_t shape, const std::vector<double>& sizes,
                      const std::vector<double>& costs) {
  double weights = 0;
  double mean_x = 0;
  double mean_y = 0;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const double weight = 1 / (costs[i] * costs[i]);
    weights += weight;
    mean_x += weight * shape_at(shape, sizes[i]);
    mean_y += weight * costs[i];
  }
  mean_x /= weights;
  mean_y /= weights;
  double covariance = 0;
  double variance = 0;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const double x = (shape_at(shape, sizes[i]) - mean_x) / costs[i];
    covariance += x * (costs[i] - mean_y) / costs[i];
    variance += x * x;
  }
  const double slope = shape == 0 ? 0 : covariance / variance;
  if (slope < 0) return std::numeric_limits<double>::infinity();
  double squares = 0;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    squares += std::pow((mean_y + slope * (shape_at(shape, sizes[i]) - mean_x)) / costs[i] - 1, 2);
  }
  return std::sqrt(squares / static_cast<double>(sizes.size()));
}

}  // namespace

Growth Growth::fit(const std::vector<double>& sizes, const std::vector<double>& costs) {
  Growth growth;
  for (std::size_t shape = 0; shape < names.size(); ++shape) {
    growth.errors.at(shape) = error_of_shape(shape, sizes, costs);
  }
  // Any shape fits a flat line, with a small enough slope.
  if (growth.errors[0] > 0.02) {
    growth.best =
        static_cast<std::size_t>(std::ranges::min_element(growth.errors) - growth.errors.begin());
  }
  return growth;
}

bool Growth::rules_out(const Growth& other) const {
  return is_clear() && other.is_clear() && errors.at(other.best) > std::max(3 * error(), 0.02);
}

}  // namespace tallygrind::detail
