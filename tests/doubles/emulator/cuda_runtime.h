#pragma once

// Takes the place of CUDA's header, so that a plain C++ compiler builds device code and it runs on
// the CPU. Blocks run one after another, so races between them stay unseen.

#include <cuda_runtime_api.h>

#include <functional>

// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming,*-named-parameter)
#undef __shared__
#define __shared__ static

inline uint3 threadIdx;
inline uint3 blockIdx;
inline dim3 gridDim;

void __syncthreads();
float __shfl_down_sync(unsigned mask, float value, unsigned distance);
inline void atomicAdd(float* total, float value) { *total += value; }

namespace emulator {
/// Whether the warps of a block take their turns last to first.
inline bool reverses_warps = false;
cudaError_t run_grid(dim3 grid, dim3 block, const std::function<void()>& kernel);
}  // namespace emulator

template <typename... Parameters, typename... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               Arguments... arguments) {
  return emulator::run_grid(config->gridDim, config->blockDim, [&] { kernel(arguments...); });
}

// NOLINTEND(*-reserved-identifier,*-identifier-naming,*-named-parameter)
