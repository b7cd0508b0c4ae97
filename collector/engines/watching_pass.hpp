#pragma once

#include "collector/engine/pass.hpp"

namespace tallygrind::detail {

/// Callgrind cannot watch allocations or what is asked of the C library, nor estimate cycles, so
/// our own tool does that in a run of its own. A count depends on it only for `memory` and
/// `cycles`.
std::shared_ptr<const ExtraPass> watching_pass(bool memory, bool cycles);

}  // namespace tallygrind::detail
