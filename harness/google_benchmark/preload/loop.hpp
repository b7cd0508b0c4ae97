#pragma once

namespace tallygrind::google_benchmark {

/// From now on, the first run of a case is our warm-up, and the next is counted.
void count_coming_runs();
/// Ends the process, if the counted run is over.
void finish_if_counted();
[[noreturn]] void fail_for_unfinished_loop();

}  // namespace tallygrind::google_benchmark
