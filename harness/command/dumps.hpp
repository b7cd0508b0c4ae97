#pragma once

#include "collector/callgrind/regions.hpp"

namespace tallygrind::detail {

struct Following {
  bool regions = false;
  /// Each thread gets a total of its own.
  bool parts_threads = true;
};

/// What makes Callgrind leave the dumps that `read_processes` needs.
std::vector<std::string> following_arguments(Following how);

/// The sum of all the processes and threads of a command, each counted once. Where the dumps do not
/// allow that, work is left out, never doubled, and the count is incomplete. Each name of a
/// region gets a sum of its own.
std::vector<Repeat> read_processes(const Ended& ended, Following how);

}  // namespace tallygrind::detail
