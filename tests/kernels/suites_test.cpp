#include "tests/support/suites.hpp"

#include <algorithm>
#include <cmath>

#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/cuda.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/results.hpp"

namespace tallygrind::test {
namespace {

SuiteOutcome run_study(const std::string& name, const std::string& arguments) {
  return run_suite(Sandbox(), detail::quote_words({kernels_program(name)}) + " " + arguments);
}

TEST_CASE("the CPU kernels match their references") {
  CHECK_THAT(Sandbox().must_run({kernels_program("verify"), "cpu"}), has("matches its reference"));
}

TEST_CASE("the gather study has its 28 cases") {
  const auto listed = [](const Words& selection) {
    Words words{"tallygrind", "run", kernels_program("gather"), "--list"};
    detail::append(words, selection);
    return Sandbox().must_run(words);
  };
  CHECK(std::ranges::count(listed({}), '\n') == 28);
  CHECK(std::ranges::count(listed({"--tag", "short"}), '\n') == 12);
  CHECK_THAT(listed({"--tag", "long"}),
             has("batch_gather/M=1024/N=128/K=2/device=cuda") && !has("M=8"));
}

TEST_CASE("each study's tuned variant takes fewer instructions") {
  const SuiteOutcome sums = run_study("sum", "--tag small --filter '*=cpu/*'");
  CHECK(sums.count("sum/device=cpu/type=half/n=4096/variant=vector") <
        sums.count("sum/device=cpu/type=half/n=4096/variant=simple"));
  const SuiteOutcome copies = run_study("copy", "--tag small --filter '*=cpu/*from=half/to=int8'");
  CHECK(copies.count("copy/device=cpu/n=4096/variant=specialised/from=half/to=int8") <
        copies.count("copy/device=cpu/n=4096/variant=dynamic/from=half/to=int8"));
  const std::string name = "batch_gather/M=256/N=512/K=2/device=cpu";
  CHECK(run_study("gather", "--filter " + name).count(name) <
        run_study("gather_simple", "--filter " + name).count(name));
}

TEST_CASE("the reference of the copy also holds under Valgrind") {
  const SuiteOutcome run =
      run_study("copy", "--tag small --filter '*=cpu/*=specialised/from=int64/*'");
  CHECK(run.result.benchmarks.size() == 10);
  CHECK(run.outcome.succeeded());
}

TEST_CASE("a large copy is right and its minimum of 100 runs can be tabulated") {
  const Sandbox sandbox;
  const std::string table =
      sandbox.must_run({"tallygrind", "run", kernels_program("copy"), "--tag", "large", "--filter",
                        "*=cpu/*=specialised/from=half/to=float", "--mode", "time", "--samples",
                        "100", "--pivot", "from,to", "--min", "-o", "copy.json"});
  CHECK_THAT(table, has("Minimum time") && has("from \\ to"));
  CHECK(parse_result(sandbox.read("copy.json")).benchmarks.at(0).time->samples_ns().size() == 100);
}

TEST_CASE("without a GPU the CUDA cases are skipped with the reason") {
  const std::string mode = GENERATE("count", "time");
  const SuiteOutcome run =
      run_study("gather", "--filter '*M=8/*K=1*' --env CUDA_VISIBLE_DEVICES=-1 --mode " + mode);
  CHECK(run.outcome.succeeded());
  CHECK(run["batch_gather/M=8/N=8/K=1/device=cpu"].status == Status::ok);
  const Benchmark& skipped = run["batch_gather/M=8/N=8/K=1/device=cuda"];
  CHECK(skipped.status == Status::skipped);
  CHECK_THAT(skipped.reason, has("no GPU") || has("without the CUDA Toolkit"));
}

TEST_CASE("on a GPU the kernels match their references") {
  if (lacks_gpu()) return;
  CHECK_THAT(Sandbox().must_run({kernels_program("verify"), "cuda"}), has("matches its reference"));
}

TEST_CASE("on a GPU a kernel of known duration is timed within 3 percent") {
  if (lacks_gpu()) return;
  const SuiteOutcome run =
      run_study("timer", "--mode time --gpu-cache " + std::string(GENERATE("cold", "hot")));
  const Measurement& time = run["spin/device=cuda/ns=5000000"].time.value();
  CHECK(std::abs(time.min_ns() / 5e6 - 1) < 0.03);
  CHECK(time.launch_overhead_ns() > 0);
}

TEST_CASE("the GPU bundle allows for an empty kernel's time, and goes on after a failed step") {
  Sandbox sandbox;
  sandbox.must_run(
      {source_folder() / "tools/gpu-bundle/make.sh", build_folder(), sandbox.path("bundle")});
  sandbox.folder = "bundle";
  for (const auto& [file, overhead] : {std::pair("small.json", 2000.0), {"large.json", 7000.0}}) {
    Result result;
    for (const int known : {0, 20'000, 500'000, 5'000'000}) {
      result.benchmarks.push_back(Benchmark{{fmt::format("spin/device=cuda/ns={}", known)}}.add(
          timed({known == 0 ? overhead : known + 7000.0})));
    }
    save(result, sandbox.path("bundle") / file);
  }
  sandbox.write_script("bundle/python", "echo \"$*\" >>asked");
  CHECK_THAT(
      sandbox.must_run({"bash", "-c", R"(results=. device=cuda PYTHON=./python; source steps.sh
      step one judge_timer small; step two judge_timer large; step three time_with_torch
      echo "failed: ${failed[*]}."; cat asked)"}),
      has("large: an empty kernel takes 7000 ns") && has("20000 ns was timed at 27000") &&
          has("failed: one.") && has("torch_timing.py cuda"));
}

TEST_CASE("the GPU bundle is small and runs without our libraries") {
  const Sandbox sandbox;
  sandbox.must_run(
      {source_folder() / "tools/gpu-bundle/make.sh", build_folder(), sandbox.path("the bundle")});
  CHECK(std::stoi(sandbox.must_run({"du", "-sm", "the bundle"})) < 50);
  Sandbox bare;
  bare.environment = {{"PATH", "/usr/bin:/bin"}, {"LD_DEBUG", "libs"}};
  const detail::Outcome outcome =
      detail::run(bare.command({sandbox.path("the bundle/tallygrind"), "--version"}));
  CHECK_THAT(outcome.output, has("tallygrind "));
  CHECK_THAT(outcome.log, has("the bundle/lib/libstdc++"));
}

}  // namespace
}  // namespace tallygrind::test
