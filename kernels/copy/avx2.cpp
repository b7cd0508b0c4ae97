#ifdef __x86_64__

#include "kernels/copy/avx2.hpp"

#include "kernels/copy/copy.hpp"

namespace kernels {
namespace {

/// An output of this size would not stay in the cache, so writing past the cache saves reading it.
constexpr std::size_t smallest_streamed_bytes = std::size_t{24} << 20U;

template <typename To, typename From>
KERNELS_AVX2 void copy_pair(To* output, const From* input, std::size_t count) {
  constexpr std::size_t per_vector = sizeof(__m256i) / sizeof(To);
  std::size_t i = 0;
  for (; i < count && reinterpret_cast<std::uintptr_t>(output + i) % sizeof(__m256i) != 0; ++i) {
    output[i] = convert<To>(input[i]);
  }
  const std::size_t end_of_vectors = count - (count - i) % per_vector;
  if (count * (sizeof(To) + sizeof(From)) >= smallest_streamed_bytes) {
#pragma GCC unroll 2
    for (; i != end_of_vectors; i += per_vector) {
      _mm256_stream_si256(reinterpret_cast<__m256i*>(output + i), avx2::converted<To>(input + i));
    }
    _mm_sfence();
  }
#pragma GCC unroll 2
  for (; i != end_of_vectors; i += per_vector) {
    _mm256_store_si256(reinterpret_cast<__m256i*>(output + i), avx2::converted<To>(input + i));
  }
  for (; i < count; ++i) output[i] = convert<To>(input[i]);
}

}  // namespace

void copy_avx2(const Copy& copy) {
  with_type(copy.to, [&]<typename To>(To) {
    with_type(copy.from, [&]<typename From>(From) {
      copy_pair(static_cast<To*>(copy.output), static_cast<const From*>(copy.input), copy.count);
    });
  });
}

}  // namespace kernels

#endif
