#ifdef __x86_64__

#include <immintrin.h>

#include "kernels/gather/gather.hpp"

namespace kernels {
namespace {

/// Loads that broadcast, and blends. The gather instructions are slower than this on AMD's
/// processors, and on Intel's since their microcode for Downfall.
KERNELS_AVX2_INLINE __m128 four_items(const float* row, const std::int64_t* at) {
  const __m128 low = _mm_blend_ps(_mm_broadcast_ss(row + at[0]), _mm_broadcast_ss(row + at[1]), 2);
  const __m128 high = _mm_blend_ps(_mm_broadcast_ss(row + at[2]), _mm_broadcast_ss(row + at[3]), 8);
  return _mm_blend_ps(low, high, 12);
}

KERNELS_AVX2_INLINE __m256d everywhere(const float* pair) {
  double both = 0;
  std::memcpy(&both, pair, sizeof both);
  return _mm256_set1_pd(both);
}

KERNELS_AVX2_INLINE __m256 four_pairs(const float* row, const std::int64_t* at) {
  const __m256d low = _mm256_blend_pd(everywhere(row + 2 * at[0]), everywhere(row + 2 * at[1]), 2);
  const __m256d high = _mm256_blend_pd(everywhere(row + 2 * at[2]), everywhere(row + 2 * at[3]), 8);
  return _mm256_castpd_ps(_mm256_blend_pd(low, high, 12));
}

/// Several rows share each load of an index. Gives the first row that is left.
template <std::size_t Width, std::size_t Rows>
KERNELS_AVX2 std::size_t gather_rows(const Gather task, std::size_t m) {
  const std::size_t input_step = task.length * Width;
  const std::size_t output_step = task.index_count * Width;
  for (; m + Rows <= task.rows; m += Rows) {
    const float* const input = task.input + m * input_step;
    float* const output = task.output + m * output_step;
    std::size_t j = 0;
    for (; j + 4 <= task.index_count; j += 4) {
      const std::int64_t at[4] = {task.indices[j], task.indices[j + 1], task.indices[j + 2],
                                  task.indices[j + 3]};
#pragma GCC unroll 4
      for (std::size_t row = 0; row < Rows; ++row) {
        float* const target = output + row * output_step + j * Width;
        if constexpr (Width == 1) {
          _mm_storeu_ps(target, four_items(input + row * input_step, at));
        } else {
          _mm256_storeu_ps(target, four_pairs(input + row * input_step, at));
        }
      }
    }
    for (; j < task.index_count; ++j) {
      const std::size_t at = static_cast<std::size_t>(task.indices[j]) * Width;
      for (std::size_t row = 0; row < Rows; ++row) {
        std::memcpy(output + row * output_step + j * Width, input + row * input_step + at,
                    Width * sizeof(float));
      }
    }
  }
  return m;
}

}  // namespace

void gather_avx2(const Gather& task) {
  if (task.width == 1) {
    gather_rows<1, 1>(task, gather_rows<1, 4>(task, 0));
  } else {
    gather_rows<2, 1>(task, gather_rows<2, 4>(task, 0));
  }
}

}  // namespace kernels

#endif
