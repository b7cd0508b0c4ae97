#ifdef __x86_64__

#include "kernels/copy/avx2.hpp"

#include "kernels/copy/copy.hpp"

namespace kernels {
namespace {

/// An output of this size would not stay in the cache, so writing past the cache saves reading it.
constexpr std::size_t smallest_streamed_bytes = std::size_t{24} << 20U;
constexpr std::size_t cache_line = 64;
constexpr std::size_t prefetched_bytes = 1024;

/// Converts whole lines of output, and gives how many elements that was.
template <bool PastCache, typename To, typename From>
KERNELS_AVX2 std::size_t copy_lines(To* output, const From* input, std::size_t count) {
  constexpr std::size_t per_line = cache_line / sizeof(To);
  // Where reading is most of the work, several streams keep more misses in flight. An odd number
  // of lines apart, they fall into different sets of the cache.
  constexpr std::size_t streams = PastCache && sizeof(From) > sizeof(To) ? 4 : 1;
  const std::size_t lines = count / (streams * per_line);
  const std::size_t length = (streams == 1 ? lines : lines - 1 + lines % 2) * per_line;
  for (std::size_t i = 0; i < length; i += per_line) {
    for (std::size_t stream = 0; stream < streams; ++stream) {
      const From* const source = input + stream * length + i;
      auto* const line = reinterpret_cast<__m256i*>(output + stream * length + i);
      const __m256i first = avx2::converted<To>(source);
      const __m256i second = avx2::converted<To>(source + per_line / 2);
      if constexpr (PastCache) {
#pragma GCC unroll 8
        for (std::size_t byte = 0; byte < per_line * sizeof(From); byte += cache_line) {
          __builtin_prefetch(reinterpret_cast<const char*>(source) + prefetched_bytes + byte);
        }
        _mm256_stream_si256(line, first);
        _mm256_stream_si256(line + 1, second);
      } else {
        _mm256_store_si256(line, first);
        _mm256_store_si256(line + 1, second);
      }
    }
  }
  if constexpr (PastCache) _mm_sfence();
  return streams * length;
}

template <typename To, typename From>
KERNELS_AVX2 void copy_pair(To* output, const From* input, std::size_t count) {
  std::size_t i = 0;
  for (; i < count && reinterpret_cast<std::uintptr_t>(output + i) % cache_line != 0; ++i) {
    output[i] = convert<To>(input[i]);
  }
  const bool is_large = count * (sizeof(To) + sizeof(From)) >= smallest_streamed_bytes;
  i += (is_large ? copy_lines<true, To, From> : copy_lines<false, To, From>)(output + i, input + i,
                                                                             count - i);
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
