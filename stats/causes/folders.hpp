#pragma once

#include <filesystem>

#include "stats/causes/patch.hpp"

namespace tallygrind::detail {

/// The C, C++ and Python files that differ between two folders, by their paths below those.
std::vector<FileChange> changes_between(const BothSides<std::filesystem::path>& folders);

}  // namespace tallygrind::detail
