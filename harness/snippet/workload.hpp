#pragma once

#include <tallygrind/timer.hpp>

#include "collector/child/launch.hpp"
#include "collector/system/scratch.hpp"

namespace tallygrind::detail {

/// A program ready to be measured, and its description.
struct Workload {
  Launch launch;
  Info info;
};

/// The conditions alone, without a program. Throws `UsageError` if the options do not fit together.
Launch conditions_of(const TimerOptions& options);

/// Builds the snippet, or sets up the loader, in `scratch`.
Workload prepare_workload(const TimerOptions& options, const Scratch& scratch);

}  // namespace tallygrind::detail
