#pragma once

#include "collector/engine/engine.hpp"

namespace tallygrind::detail {

/// Our own tool on Valgrind's core. It gives Callgrind's counts, and watches memory too.
std::unique_ptr<Engine> tally_engine();

}  // namespace tallygrind::detail
