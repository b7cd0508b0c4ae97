#include "tests/support/cuda.hpp"

#include <iostream>

#include "collector/cuda/toolkit.hpp"
#include "tests/support/locations.hpp"

namespace tallygrind::test {
namespace {

bool skip_if(bool lacks, const char* what) {
  if (lacks) std::cout << "SKIPPED: there is no " << what << ".\n";
  return lacks;
}

}  // namespace

bool lacks_toolkit() { return skip_if(cuda_headers().empty(), "CUDA Toolkit"); }

bool lacks_disassembler() {
  return lacks_toolkit() || skip_if(detail::find_cuda_tool("cuobjdump").empty() &&
                                        !std::filesystem::exists(build_folder() / "bin/cuobjdump"),
                                    "cuobjdump");
}

bool lacks_gpu() {
  // By the driver's own device, so that no fault of ours can turn these tests into skips.
  return lacks_toolkit() || skip_if(!std::filesystem::exists("/dev/nvidiactl"), "GPU");
}

std::string nvcc() { return detail::find_nvcc("").path; }

std::string kernels_program(const std::string& name) {
  return build_folder() / "kernels/bin" / name;
}

}  // namespace tallygrind::test
