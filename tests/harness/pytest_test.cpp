#include <algorithm>
#include <tallygrind/comparison.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/suites.hpp"

namespace tallygrind::test {
namespace {

SuiteOutcome run_pytest(const Sandbox& sandbox, const std::string& arguments) {
  return run_suite(sandbox, "--python /usr/bin/python3 " + arguments);
}

TEST_CASE("pytest-benchmark tests count only the benchmarked call") {
  const Sandbox sandbox;
  sandbox.write("tests/test_a.py", R"(
import pytest

@pytest.fixture
def costly():
    return sum(range(100000))

def test_plain(benchmark):
    assert benchmark(sum, range(100)) == 4950

def test_fixture(benchmark, costly):
    assert benchmark(sum, range(100)) == 4950

def test_decorated(benchmark):
    @benchmark
    def result():
        return 7
    assert result == 7

def test_pedantic(benchmark):
    def setup():
        sum(range(100000))
        return (range(100),), {}
    assert benchmark.pedantic(sum, setup=setup, rounds=3) == 4950

def test_wrong(benchmark):
    assert benchmark(sum, [1]) == 2

def test_caught(benchmark):
    with pytest.raises(TypeError):
        benchmark(sum, 1)

def test_unawaited(benchmark):
    async def work(): pass
    benchmark(work)

@pytest.mark.skip(reason="not today")
def test_skipped(benchmark): pass

def test_ordinary(): assert False
)");
  const SuiteOutcome run = run_pytest(sandbox, "tests");
  const std::string file = "tests/test_a.py::test_";
  CHECK(run.outcome.exit_status == 1);
  CHECK(run.result.benchmarks.size() == 8);
  CHECK(run.count(file + "plain") > 3000);
  CHECK(run.count(file + "fixture") == run.count(file + "plain"));
  CHECK(run.count(file + "decorated") < 2000);
  CHECK(run.count(file + "pedantic") < 1.2 * run.count(file + "plain"));
  CHECK_THAT(run[file + "wrong"].reason, has("assert 1 == 2"));
  CHECK_THAT(run[file + "caught"].reason, has("which the test caught"));
  CHECK_THAT(run[file + "unawaited"].reason, has("never awaited"));
  CHECK(run[file + "skipped"].reason == "not today");
}

TEST_CASE("no benchmark under pytest is left out in silence") {
  const Sandbox sandbox;
  sandbox.write("pytest.ini", "[pytest]\naddopts = --codspeed --strict-markers\n");
  sandbox.write(
      "tests/test_absent.py",
      "import pytest\npytest.importorskip('not_installed_here')\ndef test_a(benchmark): pass\n");
  sandbox.write("tests/test_plain.py",
                "import pytest\npytest.importorskip('not_installed_here')\n");
  sandbox.write("tests/test_ways.py", R"(
import pytest
from pytest_codspeed import BenchmarkFixture
@pytest.fixture
def size(): return sum(range(100000)) and 1000
@pytest.mark.benchmark
def test_marked(size): sum(range(size))
def test_codspeed(codspeed_benchmark: BenchmarkFixture): codspeed_benchmark(sum, range(1000))
def fetch(request): return request.getfixturevalue("benchmark")
def test_late(request): fetch(request)(sum, range(1000))
def test_other(request): request.getfixturevalue("size")
)");
  const SuiteOutcome run = run_pytest(sandbox, "tests --no-python-frames");
  CHECK(run.result.benchmarks.size() == 4);
  CHECK_THAT(run["tests/test_absent.py"].reason, has("not_installed_here"));
  const double count = run.count("tests/test_ways.py::test_codspeed");
  CHECK(run.count("tests/test_ways.py::test_late") == Approx(count).epsilon(0.01));
  CHECK(run.count("tests/test_ways.py::test_marked") == Approx(count).epsilon(0.1));
}

TEST_CASE("pytest runs as a project has set it up for its plugins") {
  const std::string python = prefix_named_by("TALLYGRIND_TEST_PYTHON_CURRENT");
  if (python.empty()) return;
  const Sandbox sandbox;
  sandbox.write("pytest.ini",
                "[pytest]\nrequired_plugins = pytest-benchmark pytest-timeout\ntimeout = 0.01\n"
                "addopts = --benchmark-precision=0.02 --benchmark-json kept.json\n");
  sandbox.write("kept.json", "mine");
  sandbox.write("test_a.py", R"(
def test_sum(benchmark):
    benchmark(sum, range(100000))
    assert 0 < benchmark.stats["mean"] == benchmark.stats.stats.median < 0.01
)");
  CHECK(run_suite(sandbox, "test_a.py --no-python-frames --python " + python)
            .count("test_a.py::test_sum") > 1e6);
  CHECK(sandbox.read("kept.json") == "mine");
}

TEST_CASE("parametrize gives the grid and marks give the tags") {
  const Sandbox sandbox;
  sandbox.write("test_grid.py", R"(
import pytest

@pytest.mark.parametrize("f", [sum, max])
@pytest.mark.parametrize("n", [pytest.param(10, marks=pytest.mark.short), 100])
def test_fold(benchmark, f, n):
    benchmark(f, range(n))
)");
  const SuiteOutcome run = run_pytest(sandbox, "test_grid.py --tag short --mode both --samples 2");
  REQUIRE(run.result.benchmarks.size() == 2);
  const Benchmark& summed = run["test_grid.py::test_fold[10-sum]"];
  CHECK(summed.info.parameters == decltype(Info::parameters){{"n", "10"}, {"f", "sum"}});
  CHECK(summed.time->median_ns() > 0);
  CHECK(run_pytest(sandbox, "test_grid.py --filter '*[10-sum]' --no-fork --no-python-frames")
            .count(summed.info.name) == summed.counts->per_iteration());
}

TEST_CASE("a regression under pytest is blamed on its Python function") {
  const Sandbox sandbox;
  sandbox.write("test_work.py", "import mine\ndef test_work(benchmark): benchmark(mine.work)\n");
  const auto count = [&](int size) {
    sandbox.write("mine.py", fmt::format("def label():\n  for i in range({}):\n    str(i)\n"
                                         "def steady(): return sorted(range(99))\n"
                                         "def work():\n  label()\n  steady()\n",
                                         size));
    return run_pytest(sandbox, "test_work.py").result;
  };
  const Result before = count(20);
  const Result after = count(40);
  CHECK(
      function_named(after.benchmarks.at(0).counts->python_frames.counts->profile, "label").calls ==
      after.benchmarks[0].counts->number);
  const BenchmarkDiff changed = diff(before, after).benchmarks.at(0);
  CHECK(changed.blame.at(0).name == "label");
  CHECK(changed.blame[0].line == 2);
  CHECK(std::ranges::count(changed.call_path, "work") == 1);
  CHECK(std::ranges::count(changed.call_path, "steady") == 0);
}

}  // namespace
}  // namespace tallygrind::test
