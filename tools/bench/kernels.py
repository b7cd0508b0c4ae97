"""The tuned CPU kernels beside ATen's, on the same buffers, with one thread."""

import statistics
from pathlib import Path

from measuring import TORCH_LDFLAGS, Bench
from suites import build

# Each shape's two cases are neighbours, so that a drift in the machine's speed falls on both.
SUITE = """
#include <ATen/ATen.h>
#include "kernels/copy/copy.hpp"
#include "kernels/gather/gather.hpp"
#include "kernels/sum/sum.hpp"
using namespace tallygrind;

const Grid sides = values("by", {"aten", "ours"});
const std::array types{at::kBool, at::kByte, at::kChar, at::kShort, at::kInt, at::kLong,
                       at::kHalf, at::kBFloat16, at::kFloat, at::kDouble};
const std::vector<Value> names(kernels::type_names.begin(), kernels::type_names.end());

int type_of(const State& state, const char* parameter) {
  return std::find(names.begin(), names.end(), Value(state.text(parameter))) - names.begin();
}

template <typename Theirs, typename Ours>
void measure(const State& state, Theirs theirs, Ours ours) {
  if (state.text("by") == "aten") state.measure(theirs); else state.measure(ours);
}

TALLYGRIND_BENCHMARK(copy, values("from", names) * values("to", names) * sides) {
  const int from = type_of(state, "from"), to = type_of(state, "to");
  const long count = 10 * 1024 * 1024;
  const auto input = (at::rand({65536}) * 100).to(types[from]).repeat({count / 65536});
  const auto output = at::zeros({count}, types[to]);
  const kernels::Copy copy{kernels::Type(to), output.data_ptr(), kernels::Type(from),
                           input.data_ptr(), count};
  measure(state, [&] { output.copy_(input); }, [&] { kernels::copy_specialised(copy); });
}

TALLYGRIND_BENCHMARK(sum, values("type", {"float", "half"}) * values("n", {1 << 16, 1 << 24}) *
                              sides) {
  const auto input = (at::rand({state.integer("n")}) - 0.5).to(types[type_of(state, "type")]);
  auto output = at::zeros({}, input.options());
  const kernels::Summands summands{input.data_ptr(), size_t(input.numel()),
                                   state.text("type") == "half"};
  measure(state, [&] { at::sum_out(output, input, {0}); },
          [&] { keep(kernels::sum(kernels::SumVariant::vector, summands)); });
}

TALLYGRIND_BENCHMARK(gather, (rows({"M", "N"}, {{8, 8}, {256, 512}, {512, 512}}) +
                              values("M", {128, 1024}) * values("N", {128, 1024})) *
                                 values("K", {1, 2}) * sides) {
  const long m = state.integer("M"), n = state.integer("N"), k = state.integer("K");
  const auto input = at::rand({m, n, k});
  const auto indices = at::randint(n, {n}, at::kLong);
  auto output = at::zeros({m, n, k});
  const kernels::Gather task{output.data_ptr<float>(), input.data_ptr<float>(),
                             indices.data_ptr<long>(), size_t(m), size_t(n), size_t(k), size_t(n)};
  measure(state, [&] { at::index_select_out(output, input, 1, indices); },
          [&] { kernels::gather(kernels::GatherVariant::tuned, task); });
}
"""


def speedups(bench: Bench, suite: Path, study: str, options: list[str]) -> dict[str, float]:
    """By the shortest sample of two rounds, since a busy neighbour can spoil all of one."""
    rounds = [bench.run([bench.tallygrind, "run", suite, "--filter", study, "--mode", "time",
                         "--format", "json", *options]).benchmarks() for _ in range(2)]
    times = {cases[0]["name"]: min(case["time"]["min_ns"] for case in cases)
             for cases in zip(*rounds)}
    return {name.removeprefix(study + "/").removesuffix("/by=ours"):
            times[name.replace("by=ours", "by=aten")] / time
            for name, time in times.items() if name.endswith("by=ours")}


def beside_aten(bench: Bench) -> None:
    suite = build(bench, "kernels", SUITE, [
        "-O2", "-I", str(Path(__file__).resolve().parents[2]),
        str(bench.build / "kernels" / "libkernels.a"), *TORCH_LDFLAGS.split()])
    studies: list[tuple[str, str, float, float, list[str]]] = [
        ("copy", "Converting copy, 100 pairs", 1.2, 0.8, ["--samples", "15"]),
        ("sum", "Sum, 4 inputs", 1.0, 0.0, []),
        ("gather", "Batch gather, 14 shapes", 1.5, 0.0, [])]
    for study, work, wanted, floor, options in studies:
        ratios = speedups(bench, suite, study, options)
        mean = statistics.geometric_mean(ratios.values())
        worst = min(ratios, key=ratios.__getitem__)
        bench.record(work, f"{mean:.2f}× ATen's speed; the least is {ratios[worst]:.2f}× ({worst})",
                     f"{wanted:g}×" + (f", none under {floor:g}×" if floor else ""),
                     mean >= wanted and ratios[worst] >= floor)
