#include <iostream>

#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/suites.hpp"

namespace tallygrind::test {
namespace {

const std::string source =
    "#include <benchmark/benchmark.h>\n#include <cstdio>\n#include <unordered_map>\n" + nops_macro +
    R"cpp(
  using benchmark::State;
  void plain(State& state) {
    NOPS(5000);
    for (auto _ : state) NOPS(1000);
    NOPS(300);
  }
  void paused(State& state) {
    for (auto _ : state) {
      NOPS(1000);
      state.PauseTiming();
      NOPS(7000);
      state.ResumeTiming();
    }
  }
  void batched(State& state) {
    while (state.KeepRunningBatch(4)) NOPS(4000);
  }
  bool cold = true;
  void lazy(State& state) {
    for (auto _ : state) {
      if (cold) {
        NOPS(9000);
        cold = false;
      }
      NOPS(1000);
    }
  }
  void refuses(State& state) { state.SkipWithError("no input"); }
  void verifies(State& state) {
    for (auto _ : state) NOPS(1);
    state.SkipWithError("wrong answer");
  }
  void hashes(State& state) {
    int* keys[50];
    for (int*& key : keys) key = new int;
    for (auto _ : state) {
      std::unordered_map<void*, int> map{{keys, 1}};
      for (int* key : keys) ++map[key];
      benchmark::ClobberMemory();
    }
  }
  BENCHMARK(plain)->Args({8, 2})->Name("plain<int>(a+b)");
  BENCHMARK(plain)->Iterations(7);
  BENCHMARK(plain)->MinTime(5);
  BENCHMARK(plain)->Threads(3);
  BENCHMARK(paused);
  BENCHMARK(batched);
  BENCHMARK(lazy);
  BENCHMARK(refuses);
  BENCHMARK(verifies);
  BENCHMARK(hashes);
  int main(int argc, char** argv) {
    puts("chatter");
    benchmark::Initialize(&argc, argv);
    benchmark::RunSpecifiedBenchmarks();
  })cpp";

void build(const Sandbox& sandbox, const Words& flags) {
  sandbox.write("b.cpp", source);
  Words words{"g++", "-O2", "-pthread", "b.cpp", "-o", "b"};
  detail::append(words, flags);
  sandbox.must_run(words);
}

void check_program(Sandbox& sandbox) {
  const SuiteOutcome run = run_suite(sandbox, "b --timeout 60");
  CHECK(run.result.benchmarks.size() == 10);
  for (const char* name : {"plain<int>(a+b)/8/2", "plain/iterations:7", "plain/min_time:5.000",
                           "plain/threads:3", "paused", "batched", "lazy"}) {
    CAPTURE(name);
    CHECK(run.count(name) >= 1000);
    CHECK(run.count(name) <= 1010);
  }
  CHECK(run["plain/iterations:7"].counts->number == 7);
  CHECK(run["refuses"].reason == "no input");
  CHECK(run["verifies"].reason == "wrong answer");
  CHECK(run.outcome.exit_status == 1);

  sandbox.folder = "another, longer folder";
  sandbox.environment["PADDING"] = std::string(3001, 'x');
  sandbox.write(sandbox.folder + "/.valgrindrc", "--tool=none");
  std::filesystem::copy(sandbox.path("b"), sandbox.path(sandbox.folder));
  CHECK(run_suite(sandbox, "b --filter hashes --no-fork").count("hashes") == run.count("hashes"));
  const SuiteOutcome timed = run_suite(
      sandbox, "b --filter lazy --filter refuses --mode time --min-run-time 0.01 --repeats 2");
  CHECK(timed["lazy"].time->processes.size() == 2);
  CHECK(timed["refuses"].reason == "no input");
}

TEST_CASE("a Google Benchmark program has only its timed loops counted") {
  Sandbox sandbox;
  build(sandbox, {"-lbenchmark", "-s"});
  check_program(sandbox);
}

/// `tools/dev extras` fetches these.
std::filesystem::path prefix_named_by(const char* variable) {
  const char* const prefix = std::getenv(variable);
  if (prefix == nullptr) std::cout << "SKIPPED: " << variable << " does not name an installation\n";
  return prefix == nullptr ? "" : prefix;
}

TEST_CASE("a program of a current Google Benchmark is counted likewise") {
  const std::filesystem::path prefix = prefix_named_by("TALLYGRIND_TEST_BENCHMARK_CURRENT");
  if (prefix.empty()) return;
  Sandbox sandbox;
  build(sandbox, {"-I", prefix / "include", prefix / "lib/libbenchmark.so",
                  "-Wl,-rpath," + (prefix / "lib").string()});
  check_program(sandbox);
}

TEST_CASE("Google Benchmark linked in is counted unless it is stripped") {
  const std::filesystem::path prefix = prefix_named_by("TALLYGRIND_TEST_BENCHMARK_STATIC");
  if (prefix.empty()) return;
  Sandbox sandbox;
  build(sandbox, {"-I", prefix / "include", prefix / "lib/libbenchmark.a"});
  check_program(sandbox);
  sandbox.must_run({"strip", "b"});
  CHECK_THAT(run_suite(sandbox, "b --filter lazy")["lazy"].reason, has("do not strip"));
}

}  // namespace
}  // namespace tallygrind::test
