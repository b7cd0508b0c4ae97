#include <stdexcept>
#include <tallygrind/gpu_timer.cuh>

#include "kernels/common/device_code.cuh"
#include "kernels/common/gpu.hpp"

namespace kernels {

bool has_gpu() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    const char* const outdated = tallygrind::cuda::detail::outdated_driver();
    if (outdated != nullptr) throw std::runtime_error(outdated);
  }
  if (status == cudaErrorNoDevice || status == cudaErrorInsufficientDriver ||
      status == cudaErrorStubLibrary) {
    return false;
  }
  require_success(status);
  return count > 0;
}

}  // namespace kernels
