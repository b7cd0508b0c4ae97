#include <cmath>
#include <map>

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

void build(const Sandbox& sandbox, const Words& flags, const std::string& text = source,
           const std::string& level = "-O2") {
  sandbox.write("b.cpp", text);
  Words words{"g++", "-O2", level, "-pthread", "b.cpp", "-o", "b"};
  detail::append(words, flags);
  sandbox.must_run(words);
}

/// A pause makes two calls into the library, and on ARM64 a linker's stub has 4 instructions,
/// not 1.
#ifdef __aarch64__
constexpr int longer_stubs = 6;
#else
constexpr int longer_stubs = 0;
#endif

void check_program(Sandbox& sandbox) {
  const SuiteOutcome run = run_suite(sandbox, "b --timeout 60");
  CHECK(run.result.benchmarks.size() == 10);
  for (const char* name : {"plain<int>(a+b)/8/2", "plain/iterations:7", "plain/min_time:5.000",
                           "plain/threads:3", "paused", "batched", "lazy"}) {
    CAPTURE(name);
    CHECK(run.count(name) >= 1000);
    CHECK(run.count(name) <= 1010 + (name == std::string("paused") ? longer_stubs : 0));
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
  CHECK_THAT(run_suite(sandbox, "b --filter lazy").outcome.log, has("do not strip"));
}

/// The flags that link one of the installations.
Words library_flags(bool is_current) {
  if (!is_current) return {"-lbenchmark"};
  const std::filesystem::path prefix = prefix_named_by("TALLYGRIND_TEST_BENCHMARK_CURRENT");
  if (prefix.empty()) return {};
  return {"-I", prefix / "include", prefix / "lib/libbenchmark.so",
          "-Wl,-rpath," + (prefix / "lib").string()};
}

const std::string small_and_large =
    "#include <benchmark/benchmark.h>\n#include <unistd.h>\n#include <cstdio>\n" + nops_macro + R"(
  using benchmark::State;
  void small(State& state) { for (auto _ : state) NOPS(1000); }
  void large(State& state) { for (auto _ : state) NOPS(3000); }
)";

TEST_CASE("Google Benchmark cases are counted however the program is optimised") {
  const Words library = library_flags(GENERATE(false, true));
  const std::string level = GENERATE("-O0", "-flto");
  if (library.empty()) return;
  CAPTURE(level, library);
  const Sandbox sandbox;
  build(sandbox, library, small_and_large + "BENCHMARK(small); BENCHMARK(large); BENCHMARK_MAIN();",
        level);
  const SuiteOutcome run = run_suite(sandbox, "b -n 11 --warm-up 3");
  CHECK(run["small"].counts->number == 11);
  CHECK(run.count("large") - run.count("small") == 2000);
  CHECK(std::abs(run.count("small") - 1000) < (level == "-O0" ? 40 : 10));
}

TEST_CASE("a Google Benchmark program may have any main") {
  const Words library = library_flags(GENERATE(false, true));
  if (library.empty()) return;
  CAPTURE(library);
  const Sandbox sandbox;
  sandbox.write("b.data", "");
  sandbox.write_script("benchmark", "touch unrelated");
  build(sandbox, library, small_and_large + R"(
    volatile bool is_tracking;
    struct Manager : benchmark::MemoryManager {
      void Start() { is_tracking = true; }
      void Stop(Result&) { is_tracking = false; }
      void Stop(Result*) { is_tracking = false; }
    };
    void tracked(State& state) { for (auto _ : state) { NOPS(1000); if (is_tracking) NOPS(5000); } }
    struct Silent : benchmark::BenchmarkReporter {
      bool ReportContext(const Context&) override { return true; }
      void ReportRuns(const std::vector<Run>&) override {}
    };
    int main(int argc, char** argv) {
      if (argc != 2 || std::string(argv[1]) != "go") return puts("usage: b go");
      if (access((argv[0] + std::string(".data")).c_str(), R_OK) != 0) return 9;
      FILE* const starts = fopen("starts", "a");
      fputs("x", starts);
      fclose(starts);
      char filter[] = "--benchmark_filter=-unwanted", repeat[] = "--benchmark_repetitions=3";
      char* own[] = {argv[0], filter, repeat};
      int count = 3;
      benchmark::Initialize(&count, own);
      Manager manager;
      benchmark::RegisterMemoryManager(&manager);
      benchmark::RegisterBenchmark("unwanted", small);
      benchmark::RegisterBenchmark("twin", small);
      benchmark::RegisterBenchmark("twin", large);
      benchmark::RegisterBenchmark("pool", small)->ArgNames({"threads", "iterations"})->Args({4, 9});
      benchmark::RegisterBenchmark("tracked", tracked);
      benchmark::RegisterBenchmark("manual", small)->UseManualTime()->Iterations(5);
      Silent silent;
      benchmark::RunSpecifiedBenchmarks(&silent);
      benchmark::ClearRegisteredBenchmarks();
      benchmark::RegisterBenchmark("later", large);
      benchmark::RunSpecifiedBenchmarks();
    })");
  const SuiteOutcome run = run_suite(sandbox, "b --timeout 60 -- go");
  const std::map<std::string, double> expected{
      {"twin", 1000},    {"twin#2", 3000}, {"pool/threads:4/iterations:9", 1000},
      {"tracked", 1000}, {"later", 3000},  {"manual/iterations:5/manual_time", 1000}};
  CHECK(run.result.benchmarks.size() == expected.size());
  for (const auto& [name, count] : expected) {
    CAPTURE(name);
    CHECK(std::abs(run.count(name) - count) < 15);
  }
  CHECK_THAT(run.outcome.log, has("UseManualTime") && !has("child process"));
  // Once to list the cases, and once for each round.
  CHECK(sandbox.read("starts") == "xxx");
  CHECK_FALSE(std::filesystem::exists(sandbox.path("unrelated")));

  const SuiteOutcome timed = run_suite(
      sandbox,
      "b --mode time --min-run-time 0.02 --filter 'twin*' --filter later --exclude later -- go");
  CHECK(timed.result.benchmarks.size() == 2);
  CHECK(timed["twin#2"].time.has_value());
  CHECK_THAT(run_suite(sandbox, "b").outcome.log,
             has("usage: b go") && has("RunSpecifiedBenchmarks"));
}

TEST_CASE("a Google Benchmark that is laid out differently is refused by name") {
  const Sandbox sandbox;
  // What the program defines takes the place of the shared library's own.
  const auto run_with = [&](const std::string& future) {
    build(sandbox, {"-lbenchmark"},
          small_and_large + "namespace benchmark {" + future +
              "} BENCHMARK(small); BENCHMARK_MAIN();",
          "-O0");
    const SuiteOutcome run = run_suite(sandbox, "b");
    CHECK(run.outcome.exit_status == 1);
    for (const Benchmark& benchmark : run.result.benchmarks) CHECK_FALSE(benchmark.counts);
    return run.result.benchmarks.empty() ? run.outcome.log : run["small"].reason;
  };
  CHECK_THAT(run_with("std::string GetBenchmarkVersion() { return \"v2.0.1\"; }"),
             has("Google Benchmark 2.0.1 differs in its major version"));
  CHECK_THAT(run_with("void State::StartKeepRunning() { batch_leftover_ = max_iterations; }"),
             has("Google Benchmark 1.") && has("layout of benchmark::State"));
  CHECK_THAT(
      run_with("void make() asm(\"_ZN9benchmark5StateC2ERKNS_8internal4PlanE\"); void make() {}"),
      has("constructor of benchmark::State"));
  CHECK_THAT(
      run_with("std::string BenchmarkName::str() const { return function_name + \"/new\"; }"),
      has("parts of its names"));
  CHECK_THAT(run_with("long FLAGS_benchmark_repetitions = 1;"), has("variables of its flags"));
}

TEST_CASE("a Google Benchmark case whose loop never ends is not run for ever") {
  // Debian's own build has assertions, which would stop the case first.
  const std::filesystem::path prefix = prefix_named_by("TALLYGRIND_TEST_BENCHMARK_STATIC");
  if (prefix.empty()) return;
  const Sandbox sandbox;
  build(sandbox, {"-I", prefix / "include", prefix / "lib/libbenchmark.a"}, small_and_large + R"(
    void unfinished(State& state) { state.KeepRunningBatch(state.max_iterations); }
    BENCHMARK(unfinished)->MinTime(100);
    BENCHMARK_MAIN();)",
        "-O0");
  CHECK_THAT(run_suite(sandbox, "b --timeout 60")["unfinished/min_time:100.000"].reason,
             has("timed loop to the end"));
}

TEST_CASE("a program that is no benchmark is not started") {
  const Sandbox sandbox;
  build(sandbox, {}, R"(
    #include <cstdio>
    namespace benchmark { __attribute__((noinline)) void run() { fclose(fopen("started", "w")); } }
    int main() { benchmark::run(); })");
  CHECK_THAT(run_suite(sandbox, "b --list").outcome.log, has("TALLYGRIND_START_NAMED"));
  CHECK_FALSE(std::filesystem::exists(sandbox.path("started")));
}

TEST_CASE("what a Google Benchmark case's own objects do on first use is left out") {
  const Sandbox sandbox;
  sandbox.write("first.cpp", "#include <benchmark/benchmark.h>\n" + nops_macro + R"cpp(
    void lazy(benchmark::State& state) {
      volatile bool is_ready = state.range(0) == 0;
      for (auto _ : state) {
        if (!is_ready) {
          for (int i = 0; i < state.range(0); ++i) NOPS(1000);
          is_ready = true;
        }
        NOPS(300);
      }
    }
    BENCHMARK(lazy)->Arg(0)->Arg(5)->Arg(500);
    BENCHMARK_MAIN();)cpp");
  sandbox.must_run({"g++", "-O2", "first.cpp", "-lbenchmark", "-pthread", "-o", "first"});
  const SuiteOutcome run = run_suite(sandbox, "./first");
  CHECK(run.count("lazy/5") == Approx(run.count("lazy/0")).margin(2));
  CHECK(run.count("lazy/500") == run.count("lazy/5"));
  CHECK(run["lazy/0"].counts->baseline() == 0);
  CHECK(run["lazy/0"].info.context.at("method") == "2");
  CHECK(run["lazy/5"].info.context.at("method") == "3");
  CHECK_THAT(all_warnings(run["lazy/500"].info), has("first call"));
  CHECK_THAT(all_warnings(run["lazy/5"].info), !has("first call"));
}

}  // namespace
}  // namespace tallygrind::test
