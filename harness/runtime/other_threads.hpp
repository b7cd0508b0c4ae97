#pragma once

namespace tallygrind::runtime {

bool has_had_threads();

/// Waits until every other thread is asleep, so that work handed to one lands on the same side of
/// a region's edge whatever the machine's load. False if some still run after `milliseconds`.
bool wait_for_other_threads(int milliseconds);

}  // namespace tallygrind::runtime
