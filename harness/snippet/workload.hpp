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

/// Throws `UsageError` if the options that say what to measure do not fit together.
void check_source(const TimerOptions& options);
/// The conditions alone, without a program.
Launch conditions_of(const TimerOptions& options);

/// Builds the snippet, or sets up the loader, in `scratch`.
Workload prepare_workload(const TimerOptions& options, const Scratch& scratch);

}  // namespace tallygrind::detail
