#include "kernels/common/measure.hpp"
#include "kernels/sum/reference.hpp"

namespace kernels {
namespace {

using tallygrind::values;

SumVariant variant_of(const tallygrind::State& state) {
  if (state.text("variant") == "simple") return SumVariant::simple;
  return state.text("variant") == "unrolled" ? SumVariant::unrolled : SumVariant::vector;
}

tallygrind::Grid cases() {
  const auto sizes =
      values("n", {4096}).tag("small").number(10) + values("n", {1 << 24}).tag("large").number(1);
  const auto types = values("type", {"float", "half"});
  const auto variants = values("variant", {"simple", "unrolled", "vector"});
  return values("device", {"cpu"}) * types * sizes * variants +
         values("device", {"cuda"}) * types *
             (sizes + values("n", {1 << 29}).tag("huge").number(1)) *
             (variants + values("variant", {"capped", "cub"}));
}

TALLYGRIND_BENCHMARK(sum, cases()) {
  const Device device = device_of(state);
  const SumProblem problem(device, state.text("type") == "half", size_of(state, "n"));
  const Summands& summands = problem.summands();
  const SumVariant variant = variant_of(state);
  const Buffer result(device, sizeof(float));
  auto* const total = result.data<float>();
  state.set_bytes(summands.bytes());
  if (device == Device::cpu) {
    state.measure([&] { *total = sum(variant, summands); });
  } else if constexpr (has_toolkit) {
    const std::size_t bytes = sum_with_cub(summands, total, nullptr, 0, nullptr);
    const Buffer workspace(device, bytes);
    const bool uses_cub = state.text("variant") == "cub";
    const unsigned most_blocks = state.text("variant") == "capped" ? capped_blocks : INT32_MAX;
    measure_on_gpu(state, [&](Stream stream) {
      if (uses_cub) {
        sum_with_cub(summands, total, workspace.data(), bytes, stream);
      } else {
        sum_on_gpu(variant, summands, total, stream, most_blocks);
      }
    });
  }
  problem.require_total(result.read<float>()[0]);
}

}  // namespace
}  // namespace kernels
