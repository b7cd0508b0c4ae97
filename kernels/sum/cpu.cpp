#include <array>
#include <numeric>

#include "kernels/sum/sum.hpp"

namespace kernels {
namespace {

template <std::size_t Accumulators, typename T>
float sum_with(const T* input, std::size_t count) {
  std::array<float, Accumulators> totals{};
  std::size_t i = 0;
  for (; i + Accumulators <= count; i += Accumulators) {
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < Accumulators; ++lane) {
      totals[lane] += as_float(input[i + lane]);
    }
  }
  for (; i < count; ++i) totals[0] += as_float(input[i]);
  return std::accumulate(totals.begin(), totals.end(), 0.0F);
}

template <std::size_t Accumulators>
float sum_with(const Summands& summands) {
  return summands.is_half
             ? sum_with<Accumulators>(static_cast<const Half*>(summands.data), summands.count)
             : sum_with<Accumulators>(static_cast<const float*>(summands.data), summands.count);
}

}  // namespace

float sum(SumVariant variant, const Summands& summands) {
  if constexpr (is_x86) {
    if (variant == SumVariant::vector && has_avx2()) return sum_avx2(summands);
  }
  return variant == SumVariant::simple ? sum_with<1>(summands) : sum_with<8>(summands);
}

}  // namespace kernels
