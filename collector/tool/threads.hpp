#pragma once

#include "collector/tool/strand.hpp"

/// Which strand is running, through the coming and going of threads and signals.
namespace tallygrind::tool {

void track_threads();

/// Of all threads, and of the handlers that they are in or have been in.
const List<Strand*>& all_strands();
Strand& strand_of(ThreadId thread);
/// Only for helpers that translated code calls.
Strand& current_strand();

bool is_counting();
/// As in Callgrind, a change begins every stack anew, and has every thread collect.
void set_counting(bool counts);
/// In a forked child, which has no other threads.
void end_threads_but(ThreadId thread);

/// Translated code calls this before a block whose key is not the running one.
using Arrive = void(Block* block, Registers* registers);
/// Any is right for any block. This is the quickest for one that `strand` is about to run.
Arrive* arrival_for(const Block& block, const Strand& strand);

/// And this where the interpreter stores what may be a frame's position.
void store_position(Addr evaluated, Count position, Registers* argument);

}  // namespace tallygrind::tool
