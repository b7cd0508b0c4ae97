#include <algorithm>

#include "kernels/common/buffer.hpp"
#include "kernels/common/gpu.hpp"
#include "kernels/common/measure.hpp"
#include "kernels/copy/copy.hpp"
#include "kernels/copy/reference.hpp"

namespace kernels {
namespace {

using tallygrind::values;

Type type_of(const tallygrind::State& state, std::string_view parameter) {
  return static_cast<Type>(std::ranges::find(type_names, state.text(parameter)) -
                           type_names.begin());
}

void measure_variant(const tallygrind::State& state, Device device, const Copy& copy) {
  const std::string& variant = state.text("variant");
  if (device == Device::cpu) {
    const auto run = variant == "dynamic" ? copy_dynamic : copy_specialised;
    state.measure([&] { run(copy); });
  } else if constexpr (has_toolkit) {
    auto* run = variant == "dynamic" ? copy_dynamic_on_gpu : copy_specialised_on_gpu;
    if (variant == "cudaMemcpy") {
      run = [](const Copy& same, Stream stream) {
        queue_memcpy(same.output, same.input, same.count * size_of(same.to), stream);
      };
    }
    measure_on_gpu(state, [&](Stream stream) { run(copy, stream); });
  }
}

void benchmark_copy(tallygrind::State& state) {
  // The input repeats, so that the reference is quick; after a prime, so that it does in no step.
  constexpr std::size_t period = 65'537;
  const Device device = device_of(state);
  const Type to = type_of(state, "to");
  const Type from = type_of(state, "from");
  const std::size_t count = size_of(state, "n");
  const Bytes elements = ordinary_elements(from, std::min(count, period), 1);
  const Buffer input(device, count * size_of(from));
  const Buffer output(device, count * size_of(to));
  input.fill(elements);
  output.fill(Bytes(4096, std::byte{0xa5}));
  state.set_bytes(count * (size_of(from) + size_of(to)));
  measure_variant(state, device, {to, output.data(), from, input.data(), count});
  require_copied(to, from, output.read(), reference_copy(to, from, elements));
}

TALLYGRIND_SUITE(suite) {
  const std::vector<tallygrind::Value> types(type_names.begin(), type_names.end());
  const auto sizes = values("n", {4096}).tag("small").number(10) +
                     values("n", {10 * 1024 * 1024}).tag("large").number(1);
  suite.add("copy",
            values("device", {"cpu", "cuda"}) * sizes *
                values("variant", {"dynamic", "specialised"}) * values("from", types) *
                values("to", types),
            benchmark_copy);
  const auto gibibyte =
      tallygrind::rows({"device", "n", "from", "to"}, {{"cuda", 1 << 28, "float", "float"}});
  suite.add("copy_1GiB",
            (gibibyte * values("variant", {"specialised", "cudaMemcpy"})).tag("huge").number(1),
            benchmark_copy);
}

}  // namespace
}  // namespace kernels
