#pragma once

#include <tallygrind/costs.hpp>
#include <tallygrind/error.hpp>

namespace tallygrind::detail {

/// No real cost comes near this, and below it a few sums and differences cannot overflow.
inline constexpr Cost max_cost = Cost{1} << 60;

inline Cost in_range(bool overflowed, const Cost& cost) {
  if (overflowed || cost > max_cost || cost < -max_cost) {
    throw Error("costs add up to more than 2^60, so the input is damaged");
  }
  return cost;
}

inline Cost checked_sum(Cost a, Cost b) {
  Cost sum = 0;
  return in_range(__builtin_add_overflow(a, b, &sum), sum);
}

inline Cost checked_product(Cost a, Cost b) {
  Cost product = 0;
  return in_range(__builtin_mul_overflow(a, b, &product), product);
}

}  // namespace tallygrind::detail
