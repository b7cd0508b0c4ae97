#pragma once

#include <memory>
#include <tallygrind/timer.hpp>

#include "collector/runner/workload.hpp"

namespace tallygrind::detail {

/// A statement, or a symbol to load: a workload of one case. Throws `UsageError` if the options
/// that say what to measure do not fit together.
std::unique_ptr<Workload> open_snippet(TimerOptions options);

}  // namespace tallygrind::detail
