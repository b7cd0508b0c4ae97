#pragma once

#include "collector/child/job.hpp"
#include "collector/system/scratch.hpp"

namespace tallygrind::detail {

/// The file name of `Job::preload` in a child.
inline constexpr const char* preload_name = "libtallygrind_preload.so";

/// All that measured code sees: a few fixed variables, and those passed on purpose.
Environment visible_environment(const Job& job, const Conditions& conditions);

/// What the child is started with: the visible variables, and what the loader and a count need.
/// Its size depends on nothing of the caller's. Makes links in `scratch`.
Environment starting_environment(const Job& job, const Conditions& conditions,
                                 const Scratch& scratch);

}  // namespace tallygrind::detail
