#pragma once

#include <optional>
#include <tallygrind/error.hpp>

#include "tools/cli/command.hpp"

namespace tallygrind::cli {

/// The help that lists the commands.
std::string overview(const Subcommands& commands);

/// The library's errors name its own options. These are the flags of `command` that set them.
std::string flags_for(const Error& error, Subcommand& command);

/// Hands the options in `words` to `command` and gives the operands; or prints the help and gives
/// nothing. Throws `UsageError`. The one place that includes CLI11, which is slow to compile.
std::optional<std::vector<std::string>> parse(Subcommand& command,
                                              const std::vector<std::string>& words);

}  // namespace tallygrind::cli
