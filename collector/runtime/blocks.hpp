#pragma once

/// The other side of the loop in <tallygrind/loop.h>. A process runs that loop twice: first empty,
/// for the baseline, and then around the statement.
namespace tallygrind::runtime {

enum class Style : char {
  /// Setup comes between the loops and runs uninstrumented. The process ends with the second.
  snippet,
  /// Setup comes before both loops, and teardown after.
  suite
};

void start_measuring(Style style);
/// For when the function that holds the loops has returned: finishes, or fails if it did so early.
[[noreturn]] void finish_measuring();

/// All of the above for a snippet, each function on the pinned stack.
[[noreturn]] void measure_snippet(void (*baseline)(), void (*statement)());

}  // namespace tallygrind::runtime
