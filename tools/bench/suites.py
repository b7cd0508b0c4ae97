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

GOOGLE_BENCHMARKS = """
#include <benchmark/benchmark.h>
#include <numeric>
void sum(benchmark::State& state) {
  const std::vector<long> numbers(state.range(0), 7);
  for (auto _ : state)
    benchmark::DoNotOptimize(std::accumulate(numbers.begin(), numbers.end(), 0L));
}
BENCHMARK(sum)->DenseRange(1, 100);
BENCHMARK_MAIN();
"""

CATCH2_BENCHMARKS = """
#define CATCH_CONFIG_MAIN
#define CATCH_CONFIG_ENABLE_BENCHMARKING
#include <catch2/catch.hpp>
#include <numeric>
TEST_CASE("sum") {
  const std::vector<long> numbers(GENERATE(range(1, 101)), 7);
  BENCHMARK(std::to_string(numbers.size())) {
    return std::accumulate(numbers.begin(), numbers.end(), 0L);
  };
}
"""


def build(bench: Bench, name: str, source: str, flags: list[str]) -> Path:
    (bench.folder / "suite.cpp").write_text("#include <tallygrind/suite.hpp>\n" + source)
    root = Path(__file__).resolve().parents[2]
    bench.run(["g++", "suite.cpp", bench.build / "harness" / "libtallygrind_main.a",
               "-I", root / "harness" / "include", "-I", root / "collector" / "include",
               *flags, "-std=c++20", "-o", name])
    return bench.folder / name


def torch_suite(bench: Bench) -> None:
    suite = build(bench, "torch_suite", TORCH_SUITE, f"{TORCH_CXXFLAGS} {TORCH_LDFLAGS}".split())
    run = bench.run([bench.tallygrind, "run", suite, "-n", "10000", "-j1", "--format", "json"])
    cases = len(run.benchmarks())
    bench.record_speedup(f"A suite of {cases} libtorch cases, one at a time", run.seconds,
                         cases * run_peer(bench)["again_seconds"], 25)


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


def existing_programs(bench: Bench) -> None:
    programs = [build(bench, "own", SMALL_SUITE, ["-O2", "-g", "-DCASES=100"])]
    for name, source in (("google", GOOGLE_BENCHMARKS), ("catch2", CATCH2_BENCHMARKS)):
        (bench.folder / f"{name}.cpp").write_text(source)
        bench.run(["g++", "-O2", "-g1", f"{name}.cpp", "-Wl,--as-needed", "-lbenchmark",
                   "-o", name])
        programs.append(bench.folder / name)
    own, *others = bench.medians_in_turns(
        [[bench.tallygrind, "run", program, "-j2"] for program in programs], 3)
    for library, run in zip(("Google Benchmark", "Catch2"), others):
        bench.record(f"100 small {library} cases",
                     f"{run.seconds:.2f} s against {own.seconds:.2f} s: "
                     f"{run.seconds / own.seconds:.1f}× as long",
                     "at most 3×", run.seconds <= 3 * own.seconds)
