#pragma once

#include <tallygrind/callgrind_stats.hpp>
#include <tallygrind/options.hpp>

#include "collector/child/launch.hpp"

namespace tallygrind::detail {

/// Throws at once what would otherwise go wrong only after a long build.
void check_can_count(const Launch& launch, const CallgrindOptions& options);

/// Counts a program that has our runtime in it, in a new process for each repeat.
CallgrindStats count(const Launch& launch, const CallgrindOptions& options);

}  // namespace tallygrind::detail
