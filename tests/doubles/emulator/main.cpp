// Verifies one study, which STUDY names, on the CPU and on the emulated GPU.

#include <iostream>

#include "cuda_runtime.h"
#include "kernels/common/verify.hpp"

int main() {
  try {
    kernels::STUDY(kernels::Device::cpu);
    for (const bool reverses : {false, true}) {
      emulator::reverses_warps = reverses;
      kernels::STUDY(kernels::Device::cuda);
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
  std::cout << "verified\n";
}
