#pragma once

#include "collector/callgrind/regions.hpp"

namespace tallygrind::detail {

/// What makes Callgrind leave the dumps that `read_processes` needs.
std::vector<std::string> following_arguments(bool regions);

/// The sum of all the processes and threads of a command.
Repeat read_processes(const Ended& ended, bool regions);

}  // namespace tallygrind::detail
