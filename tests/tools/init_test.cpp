#include "stats/text/strings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/project.hpp"

namespace tallygrind::test {
namespace {

class NewProject : public Project {
 public:
  NewProject() {
    std::filesystem::remove(path("repo/tallygrind.toml"));
    write_script("bin/python3", "exec /usr/bin/python3 \"$@\"");
    environment["PATH"].insert(0, path("bin").string() + ":");
  }

  void write_benchmark(const std::string& name, int cost) const {
    write(name,
          "#include <benchmark/benchmark.h>\nvoid work(benchmark::State& state) { for (auto _ : "
          "state) { " +
              nops(cost) + " } }\nBENCHMARK(work);\nBENCHMARK_MAIN();\n");
  }
};

TEST_CASE("init finds the benchmarks of a project, and revs then gates it") {
  const NewProject project;
  const std::string kind = GENERATE("CMake", "Make", "Python");
  const auto write_code = [&](int cost) {
    project.write_benchmark("repo/speed/main.cpp", cost);
    project.write("repo/src/mine.py", fmt::format("def f(): return sum(range({}))\n", cost));
  };
  write_code(100);
  project.write_benchmark("repo/third_party/other.cpp", 1);
  if (kind == "CMake") {
    project.write("repo/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(mine CXX)
option(MINE_BUILD_BENCHMARKS "" OFF)
add_executable(other third_party/other.cpp)
if(MINE_BUILD_BENCHMARKS)
  add_subdirectory(speed)
endif())");
    project.write("repo/speed/CMakeLists.txt", R"(find_package(benchmark REQUIRED)
add_executable(${PROJECT_NAME}_bench "main.cpp")
target_link_libraries(mine_bench benchmark::benchmark))");
  } else if (kind == "Make") {
    project.write("repo/Makefile",
                  "all:\nrun_me: \\\n speed/main.cpp\n\tg++ -O2 $< -lbenchmark -o $@\n");
  } else {
    project.write("repo/tests/test_f.py",
                  "import mine\ndef test_f(\n  benchmark):\n  benchmark(mine.f)\n");
  }
  const detail::Outcome first = project.run("tallygrind init");
  CHECK_THAT(first.output,
             has("a " + kind + " project") && has("replace OWNER/tallygrind") && !has("other"));
  const std::string written = project.read("repo/tallygrind.toml");
  CAPTURE(written, first.log);
  project.commit();
  write_code(130);
  project.commit();
  const detail::Outcome gated = project.run("tallygrind revs HEAD~ HEAD");
  CAPTURE(gated.log);
  CHECK(gated.exit_status == 3);
}

TEST_CASE("init overwrites nothing") {
  const Project project;
  project.write("repo/Makefile", "all:\n");
  project.write("repo/.gitlab-ci.yml", "mine: {script: [make]}\n");
  const std::string before = project.read("repo/tallygrind.toml");
  CHECK_THAT(project.run("tallygrind init --from git@example.invalid:a/b.git@v2").output,
             has("Kept tallygrind.toml") && has("include: .gitlab/tallygrind.yml"));
  CHECK(project.read("repo/tallygrind.toml") == before);
  CHECK(project.read("repo/.gitlab-ci.yml") == "mine: {script: [make]}\n");
  CHECK_THAT(project.read("repo/.gitlab/tallygrind.yml"),
             has("URL: 'git@example.invalid:a/b.git'") && has("REVISION: 'v2'"));
}

TEST_CASE("actionlint accepts the action and the workflow that init writes") {
  const std::filesystem::path linter = build_folder() / "extras/actionlint/bin/actionlint";
  if (skip_if(!std::filesystem::exists(linter), "actionlint")) return;
  NewProject project;
  project.write("repo/.gitmodules", "[submodule \"t\"]\npath = tools/tallygrind\n");
  project.write("repo/tools/tallygrind/action.yml", project.read(source_folder() / "action.yml"));
  project.write("repo/it's/test_x.py", "def test_x(benchmark): pass\n");
  project.folder = "repo/it's";
  CHECK_THAT(project.run("tallygrind init").output, !has("OWNER"));
  // It does not look into the steps of an action, so they are also given to it as a workflow.
  project.folder = "repo";
  project.must_run({"/usr/bin/python3", source_folder() / "tests/tools/ci/action_as_workflow.py",
                    source_folder() / "action.yml", ".github/workflows/steps.yml"});
  const detail::Outcome outcome = detail::run(project.command({linter}));
  CAPTURE(outcome.output, outcome.log);
  CHECK(outcome.succeeded());
}

void run_ci_tests(const std::string& group) {
  Project project;
  project.environment["TALLYGRIND_BUILD_DIR"] = build_folder();
  project.commit_cost(100);
  const detail::Outcome outcome = detail::run(project.command(
      {"/usr/bin/python3", "-B", "-m", "pytest", "-p", "no:cacheprovider", "-p", "no:benchmark",
       (source_folder() / "tests/tools/ci/test_services.py::").string() + group}));
  CAPTURE(outcome.output, outcome.log);
  CHECK(outcome.succeeded());
}

TEST_CASE("the GitHub action gates, comments and records") { run_ci_tests("test_github"); }
TEST_CASE("the GitLab recipe gates and records") { run_ci_tests("test_gitlab"); }

}  // namespace
}  // namespace tallygrind::test
