#pragma once

#include "harness/snippet/workload.hpp"

namespace tallygrind::detail {

/// Makes `job` the user's interpreter, running our driver with the runtime preloaded.
void prepare_python(const TimerOptions& options, Job& job, Info& info);

}  // namespace tallygrind::detail
