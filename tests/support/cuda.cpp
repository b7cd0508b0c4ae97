#include "tests/support/cuda.hpp"

#include "collector/cuda/toolkit.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {

bool lacks_toolkit() { return skip_if(cuda_headers().empty(), "CUDA Toolkit"); }

bool lacks_disassembler() {
  return lacks_toolkit() || skip_if(detail::find_cuda_tool("cuobjdump").empty() &&
                                        !std::filesystem::exists(build_folder() / "bin/cuobjdump"),
                                    "cuobjdump");
}

// By the driver's own device, so that no fault of ours can turn tests into skips.
bool has_gpu() { return std::filesystem::exists("/dev/nvidiactl"); }

bool lacks_gpu() { return lacks_toolkit() || skip_if(!has_gpu(), "GPU"); }

std::string nvcc() { return detail::find_nvcc("").path; }

std::string kernels_program(const std::string& name) {
  return build_folder() / "kernels/bin" / name;
}

}  // namespace tallygrind::test
