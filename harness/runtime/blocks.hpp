#pragma once

namespace tallygrind::runtime {

enum class Teardown : bool { skip, run };

/// Measures the empty loop and then the benchmark, as the plan says. Each function runs its setup
/// and then the loop of <tallygrind/loop.h>. The empty one goes first, before setup starts threads.
[[noreturn]] void measure(void (*baseline)(), void (*benchmark)(), Teardown teardown);

}  // namespace tallygrind::runtime
