#pragma once

// Each of these has the same few functions, for the code that runs in the measured process.
#ifdef __x86_64__
#include "collector/runtime/processors/x86_64.hpp"  // IWYU pragma: export
#elif defined(__aarch64__)
#include "collector/runtime/processors/arm64.hpp"  // IWYU pragma: export
#else
#error "tallygrind runs on x86-64 and ARM64."
#endif
