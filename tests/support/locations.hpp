#pragma once

#include <filesystem>

namespace tallygrind::test {

std::filesystem::path program();
std::filesystem::path source_folder();
std::filesystem::path build_folder();
/// Where this build found its dependencies, if not in the system.
std::string prefix_path();
/// Empty if this build has no CUDA Toolkit.
std::filesystem::path cuda_headers();

}  // namespace tallygrind::test
