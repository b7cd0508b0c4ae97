#include <map>

#include "stats/io/files.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/suites.hpp"

namespace tallygrind::test {
namespace {

const std::string cases = nops_macro + R"cpp(
#include <stdexcept>
#include <vector>
  TEST_CASE("plain", "[fast]") {
    NOPS(9000);
    BENCHMARK("one") { NOPS(1000); };
    BENCHMARK("one") { NOPS(1500); };
    SECTION("inner") {
      BENCHMARK("two") {
        NOPS(2000);
        return 2;
      };
    }
  }
  TEST_CASE("generated") {
    const bool is_large = GENERATE(false, true);
    BENCHMARK(is_large ? "large" : "small") {
      NOPS(1000);
      if (is_large) NOPS(2000);
    };
  }
  TEMPLATE_TEST_CASE("typed", "", char, long) {
    BENCHMARK("t") {
      NOPS(1000);
      if (sizeof(TestType) > 1) NOPS(3000);
    };
  }
  TEST_CASE("swept") {
    static int passes = 0;
    const int value = GENERATE(range(0, 12));
    REQUIRE(passes++ == value);
    if (FILE* const log = fopen("setups", "a")) fputc('.', log), fclose(log);
    BENCHMARK(std::to_string(value)) {
      NOPS(1000);
      if (value == 11) NOPS(4000);
    };
  }
  TEST_CASE("advanced") {
    BENCHMARK_ADVANCED("stored")(Catch::Benchmark::Chronometer meter) {
      std::vector<int> storage(meter.runs());
      int* const slots = storage.data();
      NOPS(7000);
      meter.measure([&](int i) {
        NOPS(1000);
        return ++slots[i];
      });
      for (const int uses : storage) REQUIRE(uses == 1);
    };
  }
  TEST_CASE("no benchmark") { CHECK(true); }
  TEST_CASE("wrong", "[bad]") {
    BENCHMARK("b") { NOPS(10); };
    CHECK(6 * 7 == 41);
  }
  TEST_CASE("throws", "[bad]") {
    BENCHMARK("b") { throw std::runtime_error("no input"); };
  })cpp";

void check_program(const Sandbox& sandbox, double most_for_loop) {
  sandbox.write("setups", "");
  const SuiteOutcome run = run_suite(sandbox, "c --timeout 60");
  // Once as it is listed, once on the way to the next, and once to be counted. But QEMU gives each
  // process a thread of its own, so there none is forked, and every case comes through from the
  // start.
  const bool is_emulated =
      std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}) > 1;
  CHECK(sandbox.read("setups").size() == (is_emulated ? 12 + 12 * 13 / 2 : 3 * 12 - 1));
  const std::map<std::string, double> expected{
      {"plain/one", 1000},       {"plain/one#2", 1500},     {"plain/inner/two", 2000},
      {"generated/small", 1000}, {"generated/large", 3000}, {"typed - char/t", 1000},
      {"typed - long/t", 4000},  {"advanced/stored", 1000}, {"swept/0", 1000},
      {"swept/10", 1000},        {"swept/11", 5000}};
  CHECK(run.result.benchmarks.size() == expected.size() + 11);
  for (const auto& [name, count] : expected) {
    CAPTURE(name);
    CHECK(run.count(name) >= count);
    CHECK(run.count(name) <= count + most_for_loop);
  }
  CHECK(run["plain/one"].info.tags == Words{"fast"});
  CHECK_THAT(run["wrong/b"].reason, has("42 == 41"));
  CHECK_THAT(run["throws/b"].reason, has("no input"));
  CHECK(run.outcome.exit_status == 1);
}

void check_selection_and_time(const Sandbox& sandbox) {
  const SuiteOutcome chosen = run_suite(sandbox, "c -- generated");
  CHECK(chosen.result.benchmarks.size() == 2);
  CHECK(chosen["generated/small"].info.context.at("arguments") == "generated");
  CHECK_THAT(run_suite(sandbox, "c -- -r xml").outcome.log, has("console reporter"));
  const SuiteOutcome timed = run_suite(
      sandbox, "c --tag fast --exclude '*#2' --shard 2/2 --mode both --min-run-time 0.01");
  CHECK(timed.result.benchmarks.size() == 1);
  CHECK(timed["plain/inner/two"].time->median_ns() > 0);
}

void compile(const Sandbox& sandbox, const std::string& command, const Words& more = {}) {
  Words words = detail::split_words(command + " -std=c++17 -w");
  detail::append(words, more);
  sandbox.must_run(words);
}

/// Builds a benchmark with a changed header. Its definitions come before those in main.o.
void check_future_versions(const Sandbox& sandbox, const std::string& start) {
  const auto refusal = [&](const std::string& from, const std::string& to) {
    const std::string header = detail::read_if_present("/usr/include/catch2/catch.hpp");
    REQUIRE(detail::contains(header, from));
    sandbox.write("future/catch2/catch.hpp", detail::replace_all(header, from, to));
    sandbox.write("f.cpp", start + R"(TEST_CASE("t") { BENCHMARK("b"){}; })");
    compile(sandbox, "g++ -Ifuture f.cpp main.o -o f -Wl,--allow-multiple-definition");
    const SuiteOutcome run = run_suite(sandbox, "f");
    CHECK(run.result.benchmarks.empty());
    return run.outcome.log;
  };
  CHECK_THAT(refusal("TimePoint<Clock> started;", "long laps; TimePoint<Clock> started;"),
             has("Catch2 2.13.") && has("Chronometer"));
  CHECK_THAT(refusal("struct callable {", "struct callable { virtual void prepare() {}"),
             has("BenchmarkFunction"));
  CHECK_THAT(
      refusal(
          "struct ITestInvoker {",
          "void* future() asm(\"_ZN5Catch14libraryVersionEv\");"
          "void* future() { static int parts[8]{4, 0, 1}; return parts; } struct ITestInvoker {"),
      has("Catch2 4.0.1 differs in its major version"));
}

TEST_CASE("a Catch2 2 program has only its benchmarks' loops counted") {
  const Sandbox sandbox;
  const std::string start =
      "#define CATCH_CONFIG_ENABLE_BENCHMARKING\n#include <catch2/catch.hpp>\n";
  sandbox.write("main.cpp", "#define CATCH_CONFIG_MAIN\n" + start);
  sandbox.write("c.cpp", start + cases);
  // Optimising the framework itself takes most of a minute.
  compile(sandbox, "g++ -c main.cpp");
  for (const auto& [command, most_for_loop] :
       {std::pair("g++ -O0", 120), {"clang++ -O2", 20}, {"g++ -O2 -flto", 20}}) {
    CAPTURE(command);
    compile(sandbox, command, {"c.cpp", "main.o", "-o", "c"});
    check_program(sandbox, most_for_loop);
  }
  check_selection_and_time(sandbox);
  sandbox.write("shared.cpp", start + R"cpp(
    void shared() { BENCHMARK("idle"){}; }
    SCENARIO("good") { GIVEN("input") shared(); }
    TEST_CASE("early") {
      REQUIRE(1 == 2);
      shared();
    })cpp");
  compile(sandbox, "g++ -O2 shared.cpp main.o -o shared");
  const std::string warnings = detail::join(
      run_suite(sandbox, "shared")["Scenario: good/Given: input/idle"].info.warnings, " ");
  CHECK_THAT(warnings, has("\"early\" failed") && has("an empty loop"));
  check_future_versions(sandbox, start);
  sandbox.must_run({"strip", "c"});
  const SuiteOutcome stripped = run_suite(sandbox, "c");
  CHECK(stripped.result.benchmarks.empty());
  CHECK_THAT(stripped.outcome.log, has("do not strip"));
}

TEST_CASE("a Catch2 3 program is counted likewise") {
  const std::filesystem::path prefix = prefix_named_by("TALLYGRIND_TEST_BENCHMARK_CURRENT");
  if (prefix.empty()) return;
  const Sandbox sandbox;
  sandbox.write("c.cpp", "#include <catch2/catch_all.hpp>\n" + cases);
  for (const auto& [command, most_for_loop] :
       {std::pair("clang++ -O0", 120), {"g++ -O2", 20}, {"g++ -O2 -flto", 20}}) {
    CAPTURE(command);
    compile(sandbox, command,
            {"c.cpp", "-o", "c", "-I", prefix / "include", "-L", prefix / "lib", "-lCatch2Main",
             "-lCatch2", "-Wl,-rpath," + (prefix / "lib").string()});
    check_program(sandbox, most_for_loop);
  }
  check_selection_and_time(sandbox);
}

}  // namespace
}  // namespace tallygrind::test
