#include "stats/io/files.hpp"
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
  const std::string kind = GENERATE("CMake", "Make", "Python", "asv", "codspeed");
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
  } else if (kind == "asv") {
    project.write("repo/.gitignore", "");
    project.write("repo/asv.conf.json", "{}");
    project.write("repo/benchmarks/all.py", "import mine\ndef time_f(): mine.f()\n");
  } else if (kind == "codspeed") {
    project.write("repo/test_f.py",
                  "import mine, pytest\n@pytest.mark.benchmark\ndef test_f(): mine.f()\n");
  } else {
    project.write("repo/tests/test_f.py",
                  "import mine\ndef test_f(\n  benchmark):\n  benchmark(mine.f)\n");
  }
  const detail::Outcome first = project.run("tallygrind init");
  CHECK_THAT(first.output, has("a " + (kind.ends_with("Make") ? kind : "Python") + " project") &&
                               has("replace OWNER/tallygrind") && !has("other"));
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
  project.must_run({"/usr/bin/python3", source_folder() / "tests/tools/ci/action_as_workflow.py",
                    source_folder() / "tools/ci/comment/action.yml",
                    ".github/workflows/comment.yml"});
  project.write("repo/.github/workflows/forks.yml",
                project.read(source_folder() / "examples/ci/github-forks.yml"));
  const detail::Outcome outcome = detail::run(project.command({linter}));
  CAPTURE(outcome.output, outcome.log);
  CHECK(outcome.succeeded());
}

TEST_CASE("init follows the default branch") {
  const NewProject project;
  project.write("repo/Makefile", "all:\n");
  project.commit();
  project.git("checkout -q -b topic");
  std::string branch = "main";
  const std::string source = GENERATE("local branches", "the remote", "a clone's note");
  if (source != "local branches") {
    branch = R"(c\+\+)";
    project.git("init -q --bare -b c++ ../remote.git");
    project.git("remote add origin ../remote.git");
    project.git("push -q origin main main:c++");
  }
  if (source == "a clone's note") {
    project.git("remote set-head origin c++");
    project.git("remote set-url origin ../gone.git");
  }
  project.run("tallygrind init");
  CHECK_THAT(project.read("repo/.github/workflows/tallygrind.yml"),
             has("branches: ['" + branch + "']") && has("merge_group:") && has("concurrency:"));
}

TEST_CASE("init puts its job into the pipelines and a stage that the project has") {
  const auto [theirs, stage, in_requests,
              in_branches] = GENERATE(table<std::string, std::string, bool, bool>({
      {"a: {script: [make]} # merge_request_event\n", "test", false, true},
      {"stages: [make, 'unit tests', ship]\n", "'unit tests'", false, true},
      {"stages:\n- .pre\n- make # test\n- ship\ntest: {stage: make}\n", "'make'", false, true},
      {"stages: *elsewhere\n", "'.post'", false, true},
      {"include:\n  - local: /ci/*.yml\n", "'verify'", true, true},
      {"a:\n  only:\n    - merge_requests\n", "test", true, false},
      {"a:\n  except:\n    - merge_requests\n", "test", false, true},
      {"a:\n  rules:\n  - if: $CI_PIPELINE_SOURCE == 'merge_request_event'\n", "test", true, false},
      {"a:\n  rules:\n  - if: $CI_MERGE_REQUEST_IID\n    when: never\n", "test", false, true},
  }));
  CAPTURE(theirs);
  const NewProject project;
  project.write("repo/Makefile", "all:\n");
  project.write("repo/.gitlab-ci.yml", theirs);
  project.write("repo/ci/all.yml", "stages: [make, verify]\nworkflow:\n  rules: [when: always]\n");
  project.run("tallygrind init");
  const std::string job = project.read("repo/.gitlab/tallygrind.yml");
  CHECK_THAT(job, has("stage: " + stage + "\n"));
  CHECK(detail::contains(job, "merge_request_event") == in_requests);
  CHECK(detail::contains(job, "!= $CI_DEFAULT_BRANCH") == in_branches);
}

TEST_CASE("init names a source of tallygrind that the service can use") {
  const auto [options, expected] = GENERATE(table<std::string, std::string>({
      {"gitlab --from a/b@v1", "URL: 'https://github.com/a/b.git'"},
      {"gitlab --from https://me@example.invalid/a/b", "URL: 'https://me@example.invalid/a/b'"},
      {"github --from git@github.com:a/b.git@fix/it", "uses: 'a/b@fix/it'"},
      {"github --from https://example.invalid/a/b.git", ""},
      {"gitlab --from tallygrind", ""},
  }));
  const NewProject project;
  project.write("repo/Makefile", "all:\n");
  CHECK(project.run("tallygrind init --ci " + options).exit_status == (expected.empty() ? 2 : 0));
  CHECK(std::filesystem::exists(project.path("repo/tallygrind.toml")) == !expected.empty());
  CHECK_THAT(detail::read_if_present(project.path("repo/.gitlab-ci.yml")) +
                 detail::read_if_present(project.path("repo/.github/workflows/tallygrind.yml")),
             has(expected));
}

TEST_CASE("init gets the Catch2 that the project asks for") {
  const auto [asked, on_github, on_gitlab] = GENERATE(table<std::string, std::string, std::string>({
      {"3", "-y catch2\n", "--branch v3.4.0"},
      {"3.7", "--branch v3.7.0", "--branch v3.7.0"},
      {"2.13.4 EXACT", "--branch v2.13.4", "--branch v2.13.4"},
      {"", "--branch v2.13.10", "make catch2\n"},
  }));
  const NewProject project;
  project.write("repo/b.cpp", "#include <catch2/catch.hpp>\n");
  project.write("repo/CMakeLists.txt",
                "cmake_minimum_required(VERSION 3.22)\nproject(mine NONE)\nif(TESTS)\n"
                "  find_package (Catch2 " +
                    asked + " REQUIRED)\nendif()\n");
  project.run("tallygrind init --ci github");
  project.run("tallygrind init --ci gitlab");
  CHECK_THAT(project.read("repo/.github/workflows/tallygrind.yml"), has(on_github));
  CHECK_THAT(project.read("repo/.gitlab-ci.yml"), has(on_gitlab));
}

}  // namespace
}  // namespace tallygrind::test
