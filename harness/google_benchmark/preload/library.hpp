#pragma once

#include "collector/runtime/hooking/foreign_library.hpp"

namespace tallygrind::google_benchmark {

extern const runtime::ForeignLibrary library;

/// Refuses a library for what its version and its symbols show, before any of it is hooked.
void require_known_library();

}  // namespace tallygrind::google_benchmark
