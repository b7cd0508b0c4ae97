#pragma once

#include "collector/engine/engine.hpp"

namespace tallygrind::detail {

/// Both engines as one. It chooses by the options, and gives each job to the one that it names.
std::unique_ptr<Engine> both_engines();

}  // namespace tallygrind::detail
