#pragma once

#include <memory>
#include <tallygrind/timer.hpp>

#include "collector/runner/workload.hpp"

namespace tallygrind::detail {

/// Throws `UsageError` if the options that say what to measure do not fit together.
void check_source(const TimerOptions& options);

/// A statement to compile, or a symbol to load: a workload of one case.
std::unique_ptr<Workload> open_compiled_snippet(TimerOptions options);

}  // namespace tallygrind::detail
