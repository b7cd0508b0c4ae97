#pragma once

#include "collector/tool/graph.hpp"

/// Writes the records of records.hpp.
namespace tallygrind::tool {

/// Begins the file of this process, as is otherwise done by its first dump.
void begin_file();
/// Records all that was counted since the last dump. With `only`, what other threads did is lost.
void dump(tally::Dump::Cause cause, const char* label = "", ThreadId only = VG_INVALID_THREADID);
/// Forgets it instead.
void forget_counts();

/// Call these in the parent before a fork, and in the child after it.
void note_fork();
void note_being_forked();
void note_counting();
void note_unfollowed(const Function& allocator);

}  // namespace tallygrind::tool
