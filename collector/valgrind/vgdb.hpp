#pragma once

#include "collector/valgrind/valgrind.hpp"

namespace tallygrind::detail {

/// For Valgrind and `vgdb` alike: puts a child's debugging pipes into its `folder`.
std::string vgdb_prefix_argument(const std::filesystem::path& folder);

/// `whereabouts` with call stacks, for a process that runs under `valgrind`.
std::string whereabouts_under(const Valgrind& valgrind, const std::filesystem::path& folder,
                              int process);

}  // namespace tallygrind::detail
