#pragma once

#include "harness/snippet/workload.hpp"

namespace tallygrind::detail {

/// Makes `workload` the user's interpreter, running our driver with the runtime preloaded.
void prepare_python(const TimerOptions& options, const Scratch& scratch, Workload& workload);

}  // namespace tallygrind::detail
