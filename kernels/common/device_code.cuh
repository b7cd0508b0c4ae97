#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <stdexcept>
#include <string>

#include "kernels/common/small_floats.hpp"

/// What the device code of all three studies shares.
namespace kernels {

template <>
struct SmallFloat<__half> {
  static KERNELS_HOST_DEVICE float widen(__half value) { return __half2float(value); }
  static KERNELS_HOST_DEVICE __half narrow(float value) { return __float2half_rn(value); }
};

template <>
struct SmallFloat<__nv_bfloat16> {
  static KERNELS_HOST_DEVICE float widen(__nv_bfloat16 value) { return __bfloat162float(value); }
  static KERNELS_HOST_DEVICE __nv_bfloat16 narrow(float value) {
    return __float2bfloat16_rn(value);
  }
};

/// Its alignment lets the compiler move it with one instruction.
template <typename T, int Count>
struct alignas(sizeof(T) * Count) Pack {
  T items[Count];
};

template <typename T>
bool is_aligned_for(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) % alignof(T) == 0;
}

inline constexpr unsigned block_threads = 256;

inline __device__ std::size_t thread_in_grid() {
  return std::size_t{blockIdx.x} * block_threads + threadIdx.x;
}
inline __device__ std::size_t threads_in_grid() { return std::size_t{gridDim.x} * block_threads; }

/// At least one: a grid of none is an error.
inline unsigned blocks_for(std::size_t items, std::size_t per_thread,
                           std::size_t most = INT32_MAX) {
  const std::size_t per_block = block_threads * per_thread;
  return static_cast<unsigned>(
      std::clamp<std::size_t>((items + per_block - 1) / per_block, 1, most));
}

inline void require_success(cudaError_t status) {
  if (status == cudaSuccess) return;
  throw std::runtime_error(std::string(cudaGetErrorName(status)) + ": " +
                           cudaGetErrorString(status));
}

/// Not <<<>>>, so that a plain C++ compiler can read every launch too.
template <typename... Parameters, typename... Arguments>
void launch(void (*kernel)(Parameters...), dim3 grid, Stream stream, Arguments... arguments) {
  cudaLaunchConfig_t config{};
  config.gridDim = grid;
  config.blockDim = block_threads;
  config.stream = stream;
  require_success(cudaLaunchKernelEx(&config, kernel, arguments...));
}

}  // namespace kernels
