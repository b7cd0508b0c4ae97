#pragma once

#include <tallygrind/timer.hpp>

#include "tools/cli/command.hpp"

namespace tallygrind::cli {

/// What the snippet is, and how to build it.
OptionGroup snippet_options(TimerOptions& timer);

}  // namespace tallygrind::cli
