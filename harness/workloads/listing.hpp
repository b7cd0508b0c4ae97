#pragma once

#include <vector>

#include "collector/child/status.hpp"
#include "collector/runner/workload.hpp"

namespace tallygrind::detail {

/// The cases that a child has listed. Each starts as a copy of `blank`.
std::vector<Case> listed_cases(const ChildStatus& status, const Case& blank);

}  // namespace tallygrind::detail
