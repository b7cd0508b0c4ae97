#include "tests/support/locations.hpp"

namespace tallygrind::test {

std::filesystem::path program() { return PROGRAM; }
std::filesystem::path source_folder() { return SOURCE_FOLDER; }
std::filesystem::path build_folder() { return BUILD_FOLDER; }
std::string prefix_path() { return PREFIX_PATH; }
std::filesystem::path cuda_headers() { return CUDA_HEADERS; }

}  // namespace tallygrind::test
