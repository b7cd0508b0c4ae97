#pragma once

#include "collector/valgrind/engine.hpp"

namespace tallygrind::detail {

/// The reference: it defines what a count is.
std::unique_ptr<Engine> callgrind_engine();

/// Reads Callgrind's dumps. It needs no Valgrind, unless the job asks for `callgrind_annotate`.
std::unique_ptr<Profiles> callgrind_profiles(const Remains& remains);

}  // namespace tallygrind::detail
