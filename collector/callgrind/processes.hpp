#pragma once

#include "collector/valgrind/engine.hpp"

namespace tallygrind::detail {

/// What makes Callgrind leave the dumps that `read_processes` needs.
std::vector<std::string> following_arguments(Following how);

/// See `Profiles::processes`.
std::vector<Repeat> read_processes(const Ended& ended, const Remains& remains);

}  // namespace tallygrind::detail
