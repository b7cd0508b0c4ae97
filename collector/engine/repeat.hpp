#pragma once

#include "collector/engine/ended.hpp"

namespace tallygrind::detail {

/// Adds the context that every count has.
Repeat as_repeat(const Ended& ended, Recorded recorded);

/// For a count with threads. The limit is the size of their stacks, and so decides how many glibc
/// keeps for reuse. Pinning it would overflow the stacks of those who raised it for a reason.
void note_stack_limit(Info& info);

/// Every figure is divided by the iterations, and a peak of memory must come out whole.
void keep_peak_whole(CallgrindStats& stats);

/// The region that the runtime marked as the statement's. Throws if the job did not finish.
Repeat read_statement(const Ended& ended);
/// The same for the loops of <tallygrind/loop.h>, of which the first is the baseline.
Repeat read_loops(const Ended& ended);

/// `excess` is how much more the first call cost than one of those that `stats` counts.
void warn_of_first_call(Info& info, const CallgrindStats& stats, double excess);

}  // namespace tallygrind::detail
