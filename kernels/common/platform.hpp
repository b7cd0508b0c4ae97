#pragma once

#include <cstring>

#ifdef __CUDACC__
#define KERNELS_HOST_DEVICE __host__ __device__
#else
#define KERNELS_HOST_DEVICE
#endif

// On functions, not as a flag: an inline function compiled for AVX2 could be the one that the
// linker keeps for the portable code too.
#define KERNELS_AVX2 [[gnu::target("avx2,f16c")]]
#define KERNELS_AVX2_INLINE [[gnu::target("avx2,f16c"), gnu::always_inline]] inline

struct CUstream_st;  // NOLINT(readability-identifier-naming)

namespace kernels {

enum class Device : bool { cpu, cuda };
using Stream = CUstream_st*;

/// Code for the GPU is called only under `if constexpr (has_toolkit)`, and need not exist
/// otherwise.
#ifdef KERNELS_HAVE_CUDA
inline constexpr bool has_toolkit = true;
#else
inline constexpr bool has_toolkit = false;
#endif

#ifdef __x86_64__
inline constexpr bool is_x86 = true;
/// Every processor with AVX2 also has F16C.
inline bool has_avx2() { return __builtin_cpu_supports("avx2"); }
#else
inline constexpr bool is_x86 = false;
inline bool has_avx2() { return false; }
#endif

template <typename To, typename From>
KERNELS_HOST_DEVICE To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

}  // namespace kernels
