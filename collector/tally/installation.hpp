#pragma once

#include <filesystem>
#include <optional>

#include "collector/system/process.hpp"
#include "collector/system/scratch.hpp"

namespace tallygrind::detail {

/// Our Valgrind tool. Nothing if it was not built, or is not found.
std::optional<std::filesystem::path> find_tool();

/// Lets the tool find the library that Valgrind's core preloads, with or without a Valgrind on the
/// machine.
void point_at_preload(const std::filesystem::path& tool, Environment& environment,
                      const Scratch& scratch);

}  // namespace tallygrind::detail
