#pragma once

#include "collector/system/scratch.hpp"
#include "harness/workloads/embedded.hpp"
#include "stats/io/files.hpp"

namespace tallygrind::detail {

/// Writes the runtime as a shared library into `scratch`, and gives its path.
inline std::filesystem::path write_preload_library(const Scratch& scratch) {
  std::filesystem::path path = scratch.path() / "libtallygrind_preload.so";
  write_file(path, embedded::preload_library());
  return path;
}

}  // namespace tallygrind::detail
