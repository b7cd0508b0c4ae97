#include "kernels/common/device_code.cuh"
#include "kernels/common/gpu.hpp"

namespace kernels {

void* allocate_on_gpu(std::size_t bytes) {
  void* memory = nullptr;
  require_success(cudaMalloc(&memory, bytes));
  return memory;
}

void free_on_gpu(void* memory) noexcept { cudaFree(memory); }

void copy_with_gpu(void* to, const void* from, std::size_t bytes) {
  require_success(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
}

void queue_memcpy(void* to, const void* from, std::size_t bytes, Stream stream) {
  require_success(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream));
}

}  // namespace kernels
