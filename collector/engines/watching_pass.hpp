#pragma once

#include "collector/engine/pass.hpp"

namespace tallygrind::detail {

/// Callgrind cannot watch allocations, nor what is asked of the C library, so our own tool does
/// that in a run of its own. Only if `memory` is asked for does a count depend on it.
std::shared_ptr<const ExtraPass> watching_pass(bool memory);

}  // namespace tallygrind::detail
