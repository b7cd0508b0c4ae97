// `verify cpu` or `verify cuda`: holds every kernel to its reference. Exits with 77 without a GPU.

#include "kernels/common/verify.hpp"

#include <iostream>

#include "kernels/common/gpu.hpp"

namespace {

int verify(kernels::Device device) {
  bool is_present = device == kernels::Device::cpu;
  if constexpr (kernels::has_toolkit) is_present = is_present || kernels::has_gpu();
  if (!is_present) {
    std::cout << "There is no GPU, or this was built without the CUDA Toolkit.\n";
    return 77;
  }
  kernels::verify_copy(device);
  kernels::verify_sum(device);
  kernels::verify_gather(device);
  std::cout << "Every variant of copy, sum and gather matches its reference.\n";
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  const std::string device = argc == 2 ? argv[1] : "";
  if (device != "cpu" && device != "cuda") {
    std::cerr << "Usage: verify cpu|cuda\n";
    return 2;
  }
  try {
    return verify(device == "cpu" ? kernels::Device::cpu : kernels::Device::cuda);
  } catch (const std::exception& error) {
    std::cerr << "verify: " << error.what() << '\n';
    return 1;
  }
}
