#pragma once

#include "collector/tool/blocks.hpp"

/// Notices when counted code takes in what differs from run to run: the time, or real randomness.
namespace tallygrind::tool {

struct Chances {
  Count clock_reads = 0;
  Count random_draws = 0;
};

/// For each that has succeeded, counted or not.
void watch_system_call(ThreadId thread, UInt number, const UWord* arguments, UWord result);
/// What to add after a statement, if its instruction reads a clock or draws randomness; else null.
IRDirty* note_of_chance(const IRStmt& statement, const Block& block);

/// Gives those since the last time.
Chances take_chances();

}  // namespace tallygrind::tool
