#pragma once

#include "collector/child/job.hpp"

namespace tallygrind::detail {

/// Why a child did not finish, and what to do about it. `valgrind_log` is empty for a native run.
std::string explain_failure(const Launch& launch, const Outcome& outcome, const ChildStatus& status,
                            std::string_view valgrind_log);

}  // namespace tallygrind::detail
