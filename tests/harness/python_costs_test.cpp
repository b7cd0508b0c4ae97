#include <algorithm>
#include <tallygrind/gate.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/suites.hpp"

namespace tallygrind::test {
namespace {

/// The calls made on it included.
Cost cost_of_line(const Profile& profile, const char* function, std::uint32_t line) {
  Cost cost = 0;
  for (const Profile::Site& site : function_named(profile, function).sites) {
    if (profile.frames[site.frame].line == line) cost += site.cost[0];
  }
  return cost;
}

bool warns_of_first_call(const Info& info) {
  return std::ranges::any_of(info.warning_codes, [](const auto& warning) {
    return warning.second == WarningCode::costly_first_call;
  });
}

TEST_CASE("each line of a Python function has its cost") {
  const std::string python =
      GENERATE(false, true) ? prefix_named_by("TALLYGRIND_TEST_PYTHON_CURRENT").string() : "/usr";
  if (python.empty()) return;
  const Sandbox sandbox;
  sandbox.write("mine.py", R"(def work(values):
    size = len(values)
    ordered = sorted(values)
    for i in range(300):
        size += i
    return size
)");
  const CallgrindStats stats =
      *sandbox
           .measure({"count", "mine.work(v)", "--setup",
                     "import mine; v = [i * 7919 % 1009 for i in range(1000)]", "--python", python,
                     "-n", "10"})
           .counts;
  const Profile& profile = stats.python_frames.counts->profile;
  const Cost whole = function_named(profile, "work").inclusive[0];
  CHECK(cost_of_line(profile, "work", 1) + cost_of_line(profile, "work", 2) < whole / 200);
  CHECK(cost_of_line(profile, "work", 3) > whole * 3 / 4);
  CHECK(cost_of_line(profile, "work", 5) > Cost{10} * 300 * 20);
  Cost sum = 0;
  for (std::uint32_t line = 1; line <= 6; ++line) sum += cost_of_line(profile, "work", line);
  CHECK(static_cast<double>(sum) == Approx(static_cast<double>(whole)).epsilon(0.01));
}

TEST_CASE("the gate judges dictionary look-ups, which PyTorch takes for noise") {
  const std::string python = prefix_named_by("TALLYGRIND_TEST_PYTHON_CURRENT");
  if (python.empty()) return;
  const Sandbox sandbox;
  const auto count = [&](int step) {
    return sandbox.measure(
        {"count", "for k in keys: table[k]", "--setup",
         fmt::format("keys = [1000 + i * {} for i in range(500)]; table = dict.fromkeys(keys)",
                     step),
         "--python", python, "-n", "10", "--no-python-frames"});
  };
  Benchmark spread = count(1);
  const Benchmark colliding = count(1 << 20);
  CHECK(check(Result{{spread}}, Result{{colliding}}).has_regression());
  save(Result{{colliding}}, sandbox.path("colliding.json"));
  Sandbox script;
  script.environment["PYTHONPATH"] = build_folder() / "share/tallygrind/python";
  CHECK(std::stoll(script.must_run(
            {"/usr/bin/python3", "-B", "-c",
             "import sys, tallygrind; print(tallygrind.load(sys.argv[1])[0].counts(denoise=True))",
             sandbox.path("colliding.json")})) < colliding.counts->denoised() * 9 / 10);
  // As a release saved it, which left them out.
  spread.counts->noise.clear();
  spread.info.context["method"] = "2";
  const Comparison across = check(Result{{spread}}, Result{{count(1)}});
  CHECK(across.benchmarks.at(0).verdict == Verdict::unchanged);
  CHECK(across.conditions.at(0).key == "method");
}

TEST_CASE("the garbage collector runs where the suite's own tool lets it") {
  const Sandbox sandbox;
  sandbox.write("test_a.py", R"(
import gc, pytest
def build(): return [[i] for i in range(1000)]
gc.set_threshold(5)
def test_on(benchmark): benchmark(build)
def test_on_beside_more(benchmark):
    ballast = [[i] for i in range(50000)]
    benchmark(build)
@pytest.mark.benchmark(disable_gc=True)
def test_off(benchmark): benchmark(build)
def test_codspeed(codspeed_benchmark): codspeed_benchmark(build)
)");
  const std::string words = "test_a.py --python /usr -n 3 --no-python-frames";
  const SuiteOutcome run = run_suite(sandbox, words);
  const double on = run.count("test_a.py::test_on");
  const double off = run.count("test_a.py::test_off");
  CHECK(on > 1.5 * off);
  CHECK(run.count("test_a.py::test_on_beside_more") == Approx(on).epsilon(0.005));
  CHECK(run.count("test_a.py::test_codspeed") == Approx(off).epsilon(0.005));
  CHECK(run["test_a.py::test_on"].info.context.at("gc") == "on");
  const SuiteOutcome switched = run_suite(sandbox, words + " --gc off --filter '*test_on'");
  CHECK(switched.count("test_a.py::test_on") == Approx(off).epsilon(0.005));
  CHECK(diff(run.result, switched.result).conditions.at(0).key == "gc");
  CHECK(sandbox
            .measure({"count", "[]", "--setup", "import gc; gc.enable()", "--python", "/usr",
                      "--no-python-frames"})
            .info.context.at("gc") == "on");
}

TEST_CASE("a first call that does all the work gets a warning") {
  const Sandbox sandbox;
  const auto python = [&](const char* statement) {
    return sandbox.measure({"count", statement, "--python", "/usr", "--no-python-frames"}).info;
  };
  CHECK(warns_of_first_call(python("import decimal")));
  CHECK_FALSE(warns_of_first_call(python("pass")));
  CHECK_FALSE(warns_of_first_call(python("str(12345) + 'x'")));
  const auto compiled = [&](const char* statement) {
    return sandbox
        .measure({"count", statement, "--setup", "std::vector<int> v(5000);", "--global-setup",
                  "#include <vector>"})
        .info;
  };
  CHECK(warns_of_first_call(
      compiled("for (; !v.empty(); v.pop_back()) tallygrind::keep(v.back());")));
  CHECK_FALSE(warns_of_first_call(compiled("for (int x : v) tallygrind::keep(x);")));
}

TEST_CASE("a child that has ended in the warm-up leaves the count complete") {
  const Sandbox sandbox;
  const auto count = [&](const char* statement) {
    return *sandbox
                .measure({"count", statement, "--setup", "int calls = 0;", "--global-setup",
                          "#include <cstdlib>", "-n", "3"})
                .counts;
  };
  CHECK(count("if (++calls == 1) tallygrind::keep(system(\":\"));").complete);
  CHECK_FALSE(count("if (++calls == 5) tallygrind::keep(system(\":\"));").complete);
}

TEST_CASE("with current PyTorch, C++ and a training step are counted", "[long]") {
  const std::filesystem::path prefix = prefix_named_by("TALLYGRIND_TEST_PYTHON_TORCH");
  if (prefix.empty()) return;
  Sandbox sandbox;
  sandbox.environment["PYTHONPATH"] = build_folder() / "share/tallygrind/python";
  CHECK(sandbox.must_run({prefix / "bin/python", "-B", "-W", "error::RuntimeWarning", "-c", R"py(
from tallygrind import Timer
def count(*code, **options):
    return Timer(*code, **options).collect_callgrind(number=10).per_iteration()
setup = "m = torch.nn.Linear(8, 8); o = torch.optim.SGD(m.parameters()); x = torch.ones(4, 8)"
step = "o.zero_grad(); m(x).sum().backward(); o.step()"
print(500 < count("torch::empty({0});", language="c++") < 5000,
      100_000 < count(step, setup) == count(step, setup))
)py"}) == "True True\n");
}

}  // namespace
}  // namespace tallygrind::test
