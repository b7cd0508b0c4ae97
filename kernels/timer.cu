// Kernels of known duration, to check the timer itself.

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

TALLYGRIND_BENCHMARK(spin, tallygrind::values("ns", {20'000, 500'000, 5'000'000})) {
  const auto duration_ns = static_cast<unsigned long long>(state.integer("ns"));
  tallygrind::cuda::measure(state,
                            [&](cudaStream_t stream) { spin<<<1, 1, 0, stream>>>(duration_ns); });
}

}  // namespace
