#pragma once

#include <tallygrind/result.hpp>

#include "collector/runner/runner.hpp"

namespace tallygrind::detail {

/// What all the cases of a request are measured under, whatever their workload.
Context shared_context(const Conditions& conditions, const Request& request);

/// Unless its workload knew better, takes the "compiler" from the files that were measured.
void name_compiler(Info& info);

}  // namespace tallygrind::detail
