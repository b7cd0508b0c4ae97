#ifdef __x86_64__

#include <immintrin.h>

#include "kernels/sum/sum.hpp"

namespace kernels {
namespace {

constexpr std::size_t lanes = 8;

KERNELS_AVX2_INLINE __m256 load(const float* input) { return _mm256_loadu_ps(input); }
KERNELS_AVX2_INLINE __m256 load(const Half* input) {
  return _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(input)));
}

template <typename T>
KERNELS_AVX2 float sum_vectors(const T* input, std::size_t count) {
  // The input is read as several streams at once, which keeps more of its misses in flight.
  constexpr std::size_t streams = 4;
  const std::size_t length = count / (streams * 2 * lanes) * 2 * lanes;
  __m256 totals[2 * streams] = {};
  for (std::size_t i = 0; i < length; i += 2 * lanes) {
#pragma GCC unroll 8
    for (std::size_t k = 0; k < 2 * streams; ++k) {
      totals[k] += load(input + k / 2 * length + i + k % 2 * lanes);
    }
  }
  __m256 all{};
  for (const __m256& total : totals) all += total;
  std::size_t i = streams * length;
  for (; i + lanes <= count; i += lanes) all += load(input + i);
  float total = 0;
  for (; i < count; ++i) total += as_float(input[i]);
  for (std::size_t lane = 0; lane < lanes; ++lane) total += all[lane];
  return total;
}

}  // namespace

float sum_avx2(const Summands& summands) {
  return summands.is_half ? sum_vectors(static_cast<const Half*>(summands.data), summands.count)
                          : sum_vectors(static_cast<const float*>(summands.data), summands.count);
}

}  // namespace kernels

#endif
