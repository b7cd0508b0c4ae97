"""Counting suites: one against libtorch, and large ones of small cases."""

from pathlib import Path

from measuring import TORCH_CXXFLAGS, TORCH_LDFLAGS, Bench
from snippets import run_peer

TORCH_SUITE = """
#include <torch/torch.h>
template <typename Operation>
void add(tallygrind::Suite& suite, const char* name, Operation operation) {
  suite.add(name, tallygrind::values("n", {1, 4, 16, 64}), [=](tallygrind::State& state) {
    const torch::Tensor x = torch::ones({state.integer("n")});
    state.measure([&] { operation(x); });
  });
}
TALLYGRIND_SUITE(suite) {
  add(suite, "empty", [](const torch::Tensor& x) { torch::empty_like(x); });
  add(suite, "add", [](const torch::Tensor& x) { x + x; });
  add(suite, "sum", [](const torch::Tensor& x) { x.sum(); });
  add(suite, "view", [](const torch::Tensor& x) { x.view({-1, 1}); });
  add(suite, "clone", [](const torch::Tensor& x) { x.clone(); });
}
"""

SMALL_SUITE = """
#include <numeric>
TALLYGRIND_BENCHMARK(sum, tallygrind::sample(CASES, 1, {tallygrind::uniform("n", 1, 100),
                                                        tallygrind::uniform("fill", 1, 100)})) {
  const std::vector<long> numbers(state.integer("n"), state.integer("fill"));
  state.measure([&] { tallygrind::keep(std::accumulate(numbers.begin(), numbers.end(), 0L)); });
}
"""


def build(bench: Bench, name: str, source: str, flags: list[str]) -> Path:
    (bench.folder / "suite.cpp").write_text("#include <tallygrind/suite.hpp>\n" + source)
    include = Path(__file__).resolve().parents[2] / "harness" / "include"
    bench.run(["g++", "suite.cpp", bench.build / "harness" / "libtallygrind_main.a", "-I", include,
               *flags, "-std=c++20", "-o", name])
    return bench.folder / name


def torch_suite(bench: Bench) -> None:
    suite = build(bench, "torch_suite", TORCH_SUITE, f"{TORCH_CXXFLAGS} {TORCH_LDFLAGS}".split())
    run = bench.run([bench.tallygrind, "run", suite, "-n", "1000", "-j2", "--format", "json"])
    cases = len(run.benchmarks())
    bench.record_speedup(f"A suite of {cases} libtorch cases", run.seconds,
                         cases * run_peer(bench)["again_seconds"], 50)


def small_suites(bench: Bench) -> None:
    def command(cases: int) -> list[str | Path]:
        suite = build(bench, f"suite{cases}", SMALL_SUITE, ["-O2", "-g", f"-DCASES={cases}"])
        return [bench.tallygrind, "run", suite, "-j2", "--format", "json"]

    small = command(200)
    # Before and after the long runs, so that a drift in the machine's speed evens out.
    before = bench.median_run(small, 3).seconds
    unforked = bench.run([*small, "--no-fork"]).seconds
    many = bench.run(command(2000)).seconds
    forked = (before + bench.median_run(small, 3).seconds) / 2
    bench.record_speedup("A suite of 200 small cases", forked, unforked, 10)
    bench.record("2,000 small cases", f"{many:.1f} s: {many / forked:.1f}× as long", "at most 12×",
                 many <= 12 * forked)
