#pragma once

#include <filesystem>
#include <string>

namespace tallygrind::detail {

/// Valgrind's debugging pipes for a child are in its folder, under this prefix.
inline constexpr const char* vgdb_prefix = "vgdb";

/// A line for each thread of `process` and its descendants, with what it is doing. If they run
/// under the Valgrind that `vgdb` belongs to, with pipes in `folder`, the lines have their call
/// stacks.
std::string whereabouts(int process, const std::filesystem::path& vgdb = {},
                        const std::filesystem::path& folder = {});

}  // namespace tallygrind::detail
