#pragma once

namespace tallygrind::catch2 {

/// One BENCHMARK. Catch2 calls it with a meter and a number of iterations; it sets up, starts the
/// meter, runs its loop and stops the meter.
struct Body {
  using Call = void(const void* object, void* meter, int iterations);

  Call* call;
  const void* object;
};

/// Counts or times its loop as the plan says, with a meter of our own. Its exceptions pass through.
void measure(Body body);

}  // namespace tallygrind::catch2
