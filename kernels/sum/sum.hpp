#pragma once

#include <cstddef>

#include "kernels/common/small_floats.hpp"

namespace kernels {

/// Floats or halves. Either is added up as float.
struct Summands {
  const void* data;
  std::size_t count;
  bool is_half;

  std::size_t bytes() const { return count * (is_half ? sizeof(Half) : sizeof(float)); }
};

enum class SumVariant : char {
  simple,    ///< One accumulator.
  unrolled,  ///< Independent accumulators.
  vector     ///< Those, and wide loads: 16 bytes on a GPU, and on a CPU AVX2 if it is there.
};

float sum(SumVariant variant, const Summands& summands);
float sum_avx2(const Summands& summands);

/// More blocks than this only add atomic additions.
inline constexpr unsigned capped_blocks = 4096;

void sum_on_gpu(SumVariant variant, const Summands& summands, float* total, Stream stream,
                unsigned most_blocks = INT32_MAX);

/// With no `workspace`, does nothing but give the bytes that it needs.
std::size_t sum_with_cub(const Summands& summands, float* total, void* workspace,
                         std::size_t workspace_bytes, Stream stream);

}  // namespace kernels
