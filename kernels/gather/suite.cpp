#include "kernels/common/measure.hpp"
#include "kernels/gather/reference.hpp"

namespace kernels {
namespace {

using tallygrind::values;

// Each variant is a program with the same 28 cases, so that `tallygrind diff` pairs them.
constexpr GatherVariant variant = GatherVariant::KERNELS_GATHER_VARIANT;

tallygrind::Grid cases() {
  const auto short_shapes = tallygrind::rows(
      {"M", "N", "K"},
      {{8, 8, 1}, {256, 512, 1}, {512, 512, 1}, {8, 8, 2}, {256, 512, 2}, {512, 512, 2}});
  const auto long_shapes =
      values("M", {128, 1024}) * values("N", {128, 1024}) * values("K", {1, 2});
  return ((short_shapes.tag("short") + long_shapes.tag("long")) * values("device", {"cpu", "cuda"}))
      .number(2);
}

TALLYGRIND_BENCHMARK(batch_gather, cases()) {
  const Device device = device_of(state);
  const std::size_t length = size_of(state, "N");
  const GatherProblem::Shape shape{size_of(state, "M"), length, size_of(state, "K"), length};
  const GatherProblem problem(device, shape);
  state.set_bytes(2 * sizeof(float) * shape.rows * length * shape.width +
                  sizeof(std::int64_t) * length);
  measure(state, device, [&](Stream stream) { problem.run(variant, stream); });
  problem.require_gathered();
}

}  // namespace
}  // namespace kernels
