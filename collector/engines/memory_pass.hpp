#pragma once

#include "collector/engine/pass.hpp"

namespace tallygrind::detail {

/// Callgrind cannot watch allocations, so our own tool does that in a run of its own.
std::shared_ptr<const ExtraPass> memory_pass();

}  // namespace tallygrind::detail
