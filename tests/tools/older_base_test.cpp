#include "harness/revisions/targets.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/figures_project.hpp"

namespace tallygrind::test {
namespace {

/// Its benchmarks are Google Benchmark programs, which Make's own rule builds.
class ProgramsProject : public Project {
 public:
  ProgramsProject() {
    write("repo/Makefile", "LDLIBS = -lbenchmark -pthread\n");
    std::filesystem::remove(path("repo/tallygrind.toml"));
  }
  void program(const std::string& file, const std::string& name, int cost) const {
    write("repo/" + file + ".cpp",
          fmt::format("#include <benchmark/benchmark.h>\n"
                      "void {0}(benchmark::State& s) {{ for (auto _ : s) {{ {1} }} }}\n"
                      "BENCHMARK({0});\nBENCHMARK_MAIN();\n",
                      name, nops(cost)));
  }
  void configure(const std::string& targets, const std::string& programs) const {
    write(
        "repo/tallygrind.toml",
        fmt::format("build = 'make {}'\nmeasure = 'run {}'\nallow = 'added'\n", targets, programs));
  }
};

TEST_CASE("a program that the base lacks holds added benchmarks, and the others are judged") {
  const ProgramsProject project;
  project.program("a", "parse", 100);
  project.configure("a", "./a");
  project.commit();
  project.program("a", "parse", 150);
  project.program("b", "print", 100);
  project.configure("b a", "./b ./a");
  project.commit();
  const detail::Outcome outcome = project.run("tallygrind revs HEAD~ HEAD");
  CAPTURE(outcome.log);
  CHECK(outcome.exit_status == 3);
  CHECK_THAT(outcome.output, has("1 regressed, 1 added") && has("make a; then run ./a"));
  const detail::Outcome trimmed =
      project.run("tallygrind revs HEAD~ HEAD --check --build 'make b a' -- run ./b ./a");
  CHECK(trimmed.exit_status == 3);
  CHECK_THAT(trimmed.output, has("There is no target b."));
}

TEST_CASE("renaming a program does not take its benchmarks past the gate") {
  const ProgramsProject project;
  project.program("a", "parse", 100);
  project.configure("a", "./a");
  project.commit();
  project.git("rm -q a.cpp");
  project.program("b", "parse", 150);
  project.configure("b", "./b");
  project.commit();
  const detail::Outcome outcome = project.run("tallygrind revs HEAD~ HEAD");
  CAPTURE(outcome.log);
  CHECK(outcome.exit_status == 3);
  CHECK_THAT(outcome.output, has("its own configuration: make a; then run ./a."));
}

TEST_CASE("the commit that adopts the gate passes, and says that the base has no benchmarks") {
  const Project project;
  std::filesystem::remove(project.path("repo/tallygrind.toml"));
  project.write("repo/Makefile", "all:\n");
  project.commit();
  const std::string build =
      GENERATE("make hot.txt", "cp a.part hot.txt", "if [ -e a.part ]; then cp a.part hot.txt; fi");
  CAPTURE(build);
  project.write("repo/Makefile", "hot.txt: ; cp a.part $@\n");
  project.write("repo/a.part", "version: 1\ncmd: hot\nevents: Ir\nfn=a\n1 100\n");
  project.write("repo/tallygrind.toml", "build = '" + build + "'\nmeasure = 'show hot.txt'\n");
  const detail::Outcome uncommitted = project.run("tallygrind revs HEAD");
  project.commit();
  for (const detail::Outcome& outcome : {uncommitted, project.run("tallygrind revs HEAD~ HEAD")}) {
    CAPTURE(outcome.log);
    CHECK(outcome.exit_status == 0);
    CHECK_THAT(outcome.output, has("The old side has no benchmarks yet") && has("1 added"));
  }
  // Without a configuration that it adopts, an added benchmark needs leave as ever.
  CHECK(project.run("tallygrind revs HEAD~ HEAD --check --build '" + build + "' -- show hot.txt")
            .exit_status == 1);
}

TEST_CASE("renaming an option of the build does not take the benchmarks past the gate") {
  const ProgramsProject project;
  const auto commit_with = [&](const std::string& option, int cost) {
    project.program("a", "parse", cost);
    project.write("repo/Makefile", "LDLIBS = -lbenchmark -pthread\nall: $(" + option + ")\n");
    project.configure(option + "=a", "./a");
    project.commit();
  };
  commit_with("OLD", 100);
  commit_with("NEW", 150);
  CHECK(project.run("tallygrind revs HEAD~ HEAD").exit_status == 3);
}

TEST_CASE("a base whose benchmarks all crash is a broken one") {
  const ProgramsProject project;
  project.write(
      "repo/a.cpp",
      "#include <benchmark/benchmark.h>\nvoid parse(benchmark::State&) { __builtin_trap(); }\n"
      "BENCHMARK(parse);\nBENCHMARK_MAIN();\n");
  project.configure("a", "./a");
  project.commit();
  project.program("a", "parse", 100);
  project.commit("Repair\n\nTallygrind-Accept: *");
  const detail::Outcome outcome = project.run("tallygrind revs HEAD~ HEAD");
  CHECK(outcome.exit_status == 0);
  CHECK_THAT(outcome.output, has("Gate passed: the old side is broken"));
}

TEST_CASE("the commit that adopts the gate may bring the symbol that it counts") {
  const Project project;
  const std::string config = project.read("repo/tallygrind.toml");
  std::filesystem::remove(project.path("repo/tallygrind.toml"));
  project.write("repo/x.c", "void cold(void) {}\n");
  project.commit();
  project.write("repo/tallygrind.toml", config);
  project.commit_cost(100);
  const detail::Outcome outcome = project.run("tallygrind revs HEAD~ HEAD");
  CHECK(outcome.exit_status == 0);
  CHECK_THAT(outcome.output, has("There is no hot."));
}

TEST_CASE("a report says what else differs between the sides") {
  const FiguresProject project;
  project.commit_part("a", 1000);
  project.git("checkout -q -b request");
  std::string config = project.read("repo/tallygrind.toml");
  project.write("repo/tallygrind.toml", config.insert(config.find('('), "true && "));
  project.commit();
  project.git("checkout -q main");
  project.commit_part("a", 900);
  project.git("checkout -q request");
  CHECK_THAT(project.revs("main").output,
             has("built with today's command") && has("main has commits that the new side lacks"));
}

TEST_CASE("a base that does not build fails until that is allowed or accepted") {
  const FiguresProject project;
  project.commit("No part, so cat fails");
  project.git("tag base");
  project.commit_part("a", 100);
  const detail::Outcome broken = project.revs("base HEAD --allow added,missing_baseline");
  CHECK(broken.exit_status == 1);
  CHECK_THAT(broken.output, has("the old side is broken: base does not build.") &&
                                has("Tallygrind-Accept: *") && !has("*.part"));
  CHECK_THAT(broken.log, has("*.part"));
  CHECK(project.revs("base HEAD --allow broken_base").exit_status == 0);
  CHECK(project.revs("base HEAD --no-check").exit_status == 1);
  project.commit("Some\n\nTallygrind-Accept: other\nTallygrind-Accept: hot +5%");
  CHECK(project.revs("base HEAD").exit_status == 1);
  project.commit("All\n\nTallygrind-Accept: *");
  CHECK(project.revs("base HEAD").exit_status == 0);
  // The new side must build all the same.
  project.git("rm -q a.part");
  project.commit();
  CHECK(project.revs("base HEAD --allow broken_base").exit_status == 1);
}

TEST_CASE("a broken base is not taken for one without benchmarks when the gate is adopted") {
  const Project project;
  const std::string config = project.read("repo/tallygrind.toml");
  std::filesystem::remove(project.path("repo/tallygrind.toml"));
  project.commit_cost(-1);
  project.write("repo/tallygrind.toml", config);
  project.commit_cost(100);
  const detail::Outcome outcome = project.run("tallygrind revs HEAD~ HEAD");
  CHECK(outcome.exit_status == 1);
  CHECK_THAT(outcome.output, has("--allow broken_base"));
}

TEST_CASE("a test file that the base lacks is added, and an id has no checkout in it") {
  const Project project;
  project.write("repo/data/small.txt", "text");
  project.write("repo/test_old.py", R"(import os, pytest
@pytest.mark.parametrize("path", [os.path.join(os.path.dirname(__file__), "data/small.txt")])
def test_load(benchmark, path):
    benchmark(len, open(path).read())
)");
  project.commit();
  project.write("repo/test_new.py", "def test_new(benchmark):\n    benchmark(len, '')\n");
  project.commit();
  const detail::Outcome outcome = project.run(
      "tallygrind revs HEAD~ HEAD --build true --allow added --format json -- run test_old.py "
      "test_new.py --python /usr/bin/python3 --no-python-frames");
  CAPTURE(outcome.log);
  CHECK(outcome.exit_status == 0);
  CHECK_THAT(outcome.output,
             has("test_old.py::test_load[./data/small.txt]") && has("There is no test_new.py."));
}

TEST_CASE("only a target that the command itself names is dropped from it") {
  using detail::unknown_target;
  const auto rest = [](const std::string& script, std::string_view log) {
    return unknown_target(script, log).value_or(detail::UnknownTarget{"", "(none)"}).rest;
  };
  const std::string_view make = "make: *** No rule to make target 'b'.  Stop.";
  CHECK(rest("make -C b a b && cp b c", "") == "(none)");
  CHECK(rest("make -C b a 'b'", make) == "make -C b a ");
  CHECK(rest("make ./b a", make) == "make  a");
  CHECK(rest("make all", make) == "(none)");
  CHECK(rest("make b", "make: *** No rule to make target 'b', needed by 'c'.  Stop.") == "(none)");
  const std::string_view ninja = "ninja: error: unknown target 'b', did you mean 'a'?";
  CHECK(rest("cmake --build x --target b a", ninja) == "cmake --build x --target  a");
  CHECK(rest("cmake --build x --target b -j2", ninja) == "cmake --build x  -j2");
  CHECK(detail::measures_only({"run", "x/b", "--filter", "p*"}, {"b"}));
  CHECK_FALSE(detail::measures_only({"run", "x/b", "--no-fork", "x/a"}, {"b"}));
}

}  // namespace
}  // namespace tallygrind::test
