#include "tests/support/catch.hpp"
#include "tests/support/suites.hpp"

namespace tallygrind::test {
namespace {

TEST_CASE("an asv suite is counted by asv's rules") {
  const Sandbox sandbox;
  sandbox.write("suite/asv.conf.json",
                "\xEF\xBB\xBF{\r\n // \"benchmark_dir\": \"old\",\r\n \"url\": \"http://x\", "
                "\"benchmark_dir\": \"marks\",\r\n}");
  sandbox.write("suite/marks/__init__.py", "");
  sandbox.write("suite/marks/broken.py", "import not_installed_here\n");
  sandbox.write("suite/marks/deep/__init__.py", "");
  sandbox.write("suite/marks/deep/sums.py", R"(
from asv_runner.benchmarks.mark import skip_for_params

def time_plain(): sum(range(100))
def track_answer(): return 42
def helper(): raise AssertionError

class Grid:
    params = ([100, 1000], [sum, max])
    param_names = ["n"]
    def setup_cache(self):
        with open("made", "w") as file:
            file.write("x")
        return 1
    def setup(self, factor, n, fold):
        if (n, fold) == (100, max):
            raise NotImplementedError("too small")
        self.values = list(range(n * factor * len(open("made").read())))
    @skip_for_params([(1000, max)])
    def time_fold(self, factor, n, fold): fold(self.values)

class Drained:
    number = 1
    def setUp(self): self.queue = list(range(500))
    def time_drain(self):
        while self.queue: self.queue.pop()

class Checked:
    def time_nothing(self): pass
    def teardown(self): raise ValueError("torn")
)");
  const SuiteOutcome run = run_suite(sandbox, "suite --python /usr --no-python-frames");
  CHECK(run.result.benchmarks.size() == 9);
  CHECK(run.count("deep.sums.time_plain") > 3000);
  const std::string grid = "deep.sums.Grid.time_fold/n=";
  CHECK(run.count(grid + "1000/param2=sum") > 5 * run.count(grid + "100/param2=sum"));
  CHECK(run[grid + "100/param2=sum"].info.parameters ==
        decltype(Info::parameters){{"n", "100"}, {"param2", "sum"}});
  CHECK(run[grid + "100/param2=max"].reason == "too small");
  CHECK(run[grid + "1000/param2=max"].status == Status::skipped);
  CHECK(run.count("deep.sums.Drained.time_drain") > 500 * 50);
  CHECK_THAT(run["deep.sums.Checked.time_nothing"].reason, has("torn"));
  CHECK(run["deep.sums.track_answer"].status == Status::skipped);
  CHECK_THAT(run["broken"].reason, has("not_installed_here"));
  CHECK(run.outcome.exit_status == 1);
  CHECK_FALSE(std::filesystem::exists(sandbox.path("made")));
}

}  // namespace
}  // namespace tallygrind::test
