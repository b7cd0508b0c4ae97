// Kernels of known duration, to check the timer itself.

#include <chrono>
#include <tallygrind/cuda.cuh>

namespace {

__device__ unsigned long long now_ns() {
  unsigned long long now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

__global__ void spin(unsigned long long duration_ns) {
  const unsigned long long started = now_ns();
  while (now_ns() - started < duration_ns) {
  }
}

__global__ void nothing() {}

void spin_on_cpu(std::chrono::nanoseconds duration) {
  const auto end = std::chrono::steady_clock::now() + duration;
  while (std::chrono::steady_clock::now() < end) {
  }
}

// With 0 ns, the kernel is empty, and its time is the overhead of the events.
TALLYGRIND_BENCHMARK(spin, tallygrind::values("device", {"cpu", "cuda"}) *
                               tallygrind::values("ns", {0, 20'000, 500'000, 5'000'000})) {
  const std::int64_t duration_ns = state.integer("ns");
  if (state.text("device") == "cpu") {
    state.measure([&] { spin_on_cpu(std::chrono::nanoseconds(duration_ns)); });
    return;
  }
  tallygrind::cuda::measure(state, [&](cudaStream_t stream) {
    if (duration_ns == 0) {
      nothing<<<1, 1, 0, stream>>>();
    } else {
      spin<<<1, 1, 0, stream>>>(static_cast<unsigned long long>(duration_ns));
    }
  });
}

}  // namespace
