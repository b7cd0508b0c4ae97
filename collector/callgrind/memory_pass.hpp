#pragma once

#include "collector/engine/pass.hpp"

namespace tallygrind::detail {

/// Watching allocations costs instructions under Callgrind, and so has a run of its own.
std::shared_ptr<const ExtraPass> memory_pass();

}  // namespace tallygrind::detail
