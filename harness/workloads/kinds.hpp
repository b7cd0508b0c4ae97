#pragma once

#include <array>

#include "collector/runner/workload.hpp"
#include "collector/system/elf.hpp"

namespace tallygrind::detail {

struct Program {
  std::filesystem::path path;
  /// The user's.
  std::vector<std::string> arguments;
};

/// Gives null unless the file's contents show that it is of its kind, so that no other program is
/// ever run.
using OpenWorkload = std::unique_ptr<Workload>(const Program&, const ElfFile&);

OpenWorkload open_suite, open_google_benchmark, open_catch2;

/// What `run` can measure, in the order of asking.
inline constexpr std::array kinds_of_program{open_suite, open_google_benchmark, open_catch2};

}  // namespace tallygrind::detail
