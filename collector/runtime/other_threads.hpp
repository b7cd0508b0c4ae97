#pragma once

namespace tallygrind::runtime {

bool has_had_threads();
bool has_other_threads();

enum class Edge : bool { before, after };

/// Waits until every other thread is asleep, so that work handed to one lands on the same side of
/// a region's edge whatever the machine's load. Gives up after a while.
void settle_other_threads(Edge edge);
/// Tells the collector that the statement's loop begins.
void enter_statement();
/// After the loop: tells it of child processes, and of threads, and whether those came to rest.
void report_threads(bool had_pauses);

}  // namespace tallygrind::runtime
