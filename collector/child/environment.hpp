#pragma once

#include "collector/child/launch.hpp"
#include "collector/protocol.hpp"
#include "collector/system/scratch.hpp"

namespace tallygrind::detail {

/// All that measured code sees: a few fixed variables, and those passed on purpose.
Environment visible_environment(const Launch& launch, protocol::Mode mode);

/// What the child is started with: the visible variables, and what the loader and Valgrind need.
/// Its size depends on nothing of the caller's. Makes links in `scratch`.
Environment starting_environment(const Launch& launch, protocol::Mode mode, const Scratch& scratch);

}  // namespace tallygrind::detail
