#pragma once

#include "collector/valgrind/engine.hpp"

namespace tallygrind::detail {

/// Reads the records of our tool.
std::unique_ptr<Profiles> tally_profiles(const Remains& remains);

}  // namespace tallygrind::detail
