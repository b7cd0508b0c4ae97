#include <cub/device/device_reduce.cuh>

#include "kernels/common/device_code.cuh"
#include "kernels/sum/sum.hpp"

namespace kernels {
namespace {

struct AddAsFloats {
  template <typename A, typename B>
  KERNELS_HOST_DEVICE float operator()(A a, B b) const {
    return as_float(a) + as_float(b);
  }
};

}  // namespace

std::size_t sum_with_cub(const Summands& summands, float* total, void* workspace,
                         std::size_t workspace_bytes, Stream stream) {
  const auto count = static_cast<int>(summands.count);
  require_success(summands.is_half
                      ? cub::DeviceReduce::Reduce(workspace, workspace_bytes,
                                                  static_cast<const __half*>(summands.data), total,
                                                  count, AddAsFloats(), 0.0F, stream)
                      : cub::DeviceReduce::Sum(workspace, workspace_bytes,
                                               static_cast<const float*>(summands.data), total,
                                               count, stream));
  return workspace_bytes;
}

}  // namespace kernels
