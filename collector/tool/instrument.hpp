#pragma once

#include "collector/tool/core.hpp"

namespace tallygrind::tool {

/// Adds the counting to a block of Valgrind's intermediate code.
IRSB* instrumented(IRSB* original, ThreadId thread);

}  // namespace tallygrind::tool
