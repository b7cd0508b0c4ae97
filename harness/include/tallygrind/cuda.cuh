#pragma once

// All that a suite of CUDA cases includes; docs/cuda.md has an example. Compile it with nvcc.

#include <tallygrind/gpu_timer.cuh>
#include <tallygrind/suite.hpp>

namespace tallygrind::cuda {

/// Skips the case if there is no GPU. Call it before any setup that needs one.
inline void require_gpu(const State& state) {
  if (const char* const reason = detail::missing_gpu()) state.skip(reason);
}

/// As `State::measure`, for a `body` that queues its work on the stream that it is given. Timing
/// gives event and wall time; counting gives the host's instructions.
template <typename Body>
void measure(const State& state, Body body) {
  require_gpu(state);
  detail::open_gpu();
  state.measure([&body, stream = detail::gpu().stream] { body(stream); });
}

}  // namespace tallygrind::cuda
