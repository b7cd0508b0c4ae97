#pragma once

#include "collector/system/process.hpp"

namespace tallygrind::detail {

/// Starts `command` on the given standard descriptors and gives its process id, for the caller to
/// reap. With `Command::has_keeper` that is the keeper, which writes to `keeper_report`.
/// The one place that includes Boost.Process, which is slow to compile.
int spawn(const Command& command, int input, int output, int errors, int keeper_report);

}  // namespace tallygrind::detail
