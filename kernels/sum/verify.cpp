#include "kernels/common/verify.hpp"

#include "kernels/sum/reference.hpp"

namespace kernels {
namespace {

void verify_variants(Device device, const SumProblem& problem) {
  for (const SumVariant variant : {SumVariant::simple, SumVariant::unrolled, SumVariant::vector}) {
    if (device == Device::cpu) {
      problem.require_total(sum(variant, problem.summands()));
    } else if constexpr (has_toolkit) {
      // The small cap makes each thread loop, as the real one does for a huge input.
      for (const unsigned most_blocks : {capped_blocks, 2U}) {
        const Buffer total(device, sizeof(float));
        total.fill(std::vector{1e9F});
        sum_on_gpu(variant, problem.summands(), total.data<float>(), nullptr, most_blocks);
        problem.require_total(total.read<float>()[0]);
      }
    }
  }
}

}  // namespace

void verify_sum(Device device) {
  for (const bool is_half : {false, true}) {
    for (const std::size_t count : {0U, 1U, 2U, 7U, 257U, 8192U, 41'003U}) {
      for (const std::size_t offset : {0U, 1U}) {
        verify_variants(device, SumProblem(device, is_half, count, offset));
      }
    }
  }
}

}  // namespace kernels
