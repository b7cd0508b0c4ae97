#include <algorithm>

#include "stats/text/strings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/suites.hpp"

namespace tallygrind::test {
namespace {

TEST_CASE("clang's DWARF 5 is counted, with its lines") {
  const Sandbox sandbox;
  sandbox.write("x.cpp", nops_macro + "int work(int i) {\n  NOPS(700);\n  return i;\n}");
  sandbox.write("y.cpp", "#include <string>\nstd::string other() { return \"x\"; }");
  sandbox.must_run(
      {"clang++", "-O2", "-gdwarf-5", "-shared", "-fPIC", "x.cpp", "y.cpp", "-o", "libx.so"});
  sandbox.write("b.cpp", R"(
    #include <benchmark/benchmark.h>
    int work(int);
    void calls(benchmark::State& state) { for (auto _ : state) work(1); }
    BENCHMARK(calls);
    BENCHMARK_MAIN();)");
  sandbox.must_run({"clang++", "-O2", "-gdwarf-5", "b.cpp", "y.cpp", "-L.", "-lx",
                    "-Wl,-rpath,$ORIGIN", "-lbenchmark", "-o", "b"});
  const SuiteOutcome run = run_suite(sandbox, "b");
  const Profile& profile = run["calls"].counts->profile;
  const Profile::Line nops =
      std::ranges::max(function_named(profile, "work(int)").lines, {},
                       [](const Profile::Line& line) { return line.self[0]; });
  CHECK(nops.number == 3);
  CHECK(nops.self[0] >= 7000);
  CHECK(profile.files[nops.file] == sandbox.path("x.cpp").string());
  for (const CodeFile& file : run["calls"].info.code_files) {
    CHECK(std::filesystem::exists(file.path));
  }
}

TEST_CASE("a suite builds as C++17, without the libraries that measuring needs") {
  const Sandbox sandbox;
  sandbox.must_run({"cmake", "--install", build_folder(), "--prefix", sandbox.path("prefix")});
  sandbox.write("project/s.cpp", "#include <tallygrind/suite.hpp>\n" + nops_macro + R"(
    static_assert(__cplusplus == 201703L);
    TALLYGRIND_BENCHMARK(b, tallygrind::values("n", {1, 2}) * tallygrind::values("t", {"x"})) {
      state.measure([] { NOPS(40); });
    })");
  sandbox.write("project/CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 3.22)
    project(p CXX)
    set(CMAKE_CXX_STANDARD 17)
    set(CMAKE_DISABLE_FIND_PACKAGE_fmt ON)
    set(CMAKE_DISABLE_FIND_PACKAGE_Boost ON)
    find_package(tallygrind REQUIRED)
    tallygrind_add_suite(s SOURCES s.cpp)
    set_target_properties(s PROPERTIES TALLYGRIND_CXX_17 ON))");
  sandbox.must_run({"cmake", "-S", "project", "-B", "built", "-G", "Ninja",
                    "-DCMAKE_BUILD_TYPE=Release",
                    "-DCMAKE_PREFIX_PATH=" + sandbox.path("prefix").string()});
  sandbox.must_run({"cmake", "--build", "built"});
  CHECK(run_suite(sandbox, "built/s").count("b/n=2/t=x") == 40);
}

TEST_CASE("a warning of many cases is printed once, and only where it is true") {
  const Sandbox sandbox;
  build_suite(sandbox, "s", R"(
    TALLYGRIND_BENCHMARK(empty, values("n", {1, 2, 3})) { state.measure([] {}); }
    TALLYGRIND_BENCHMARK(paused) { state.measure([] { return 1; }, [](int) { NOPS(600); }); })");
  const SuiteOutcome counted = run_suite(sandbox, "s");
  CHECK(detail::split_lines(detail::trim(counted.outcome.log)).size() == 1);
  CHECK_THAT(counted.outcome.log, has("3 cases, such as empty/n=1"));
  const SuiteOutcome timed =
      run_suite(sandbox, "s --filter paused --mode both --min-run-time 0.02");
  CHECK_THAT(all_warnings(timed["paused"].info), !has("empty loop"));
}

}  // namespace
}  // namespace tallygrind::test
