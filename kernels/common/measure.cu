#include <tallygrind/cuda.cuh>

#include "kernels/common/measure.hpp"

namespace kernels {
void require_gpu(const tallygrind::State& state) { tallygrind::cuda::require_gpu(state); }

void measure_on_gpu(const tallygrind::State& state, const std::function<void(Stream)>& body) {
  tallygrind::cuda::measure(state, std::cref(body));
}

}  // namespace kernels
