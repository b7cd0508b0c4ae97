#pragma once

#include <optional>

#include "tools/cli/command.hpp"

namespace tallygrind::cli {

/// Hands the options in `words` to `command` and gives the operands; or prints the help and gives
/// nothing. Throws `UsageError`. The one place that includes CLI11, which is slow to compile.
std::optional<std::vector<std::string>> parse(Subcommand& command,
                                              const std::vector<std::string>& words);

}  // namespace tallygrind::cli
