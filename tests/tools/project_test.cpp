#include "tests/support/project.hpp"

#include "tests/support/catch.hpp"

namespace tallygrind::test {
namespace {

TEST_CASE("revs takes its commands from the configuration, and a trailer accepts a regression") {
  const Project project;
  const std::string base = project.commit_cost(100, "Start");
  const std::string slow = project.commit_cost(120, "Do more\n\nTallygrind-Accept: other");
  const detail::Outcome failed = project.run("tallygrind revs HEAD~ main");
  CHECK(failed.exit_status == 3);
  CHECK_THAT(failed.output, has("Old: HEAD~, at " + base.substr(0, 10) + " Start") &&
                                has("New: main, at " + slow.substr(0, 10) + " Do more"));
  CHECK_THAT(failed.log, has("names no benchmark"));
  CHECK(project.run("tallygrind revs HEAD~ main --no-check").exit_status == 0);

  project.commit("Accept\n\ntallygrind-accept: x, ho?");
  const detail::Outcome accepted = project.run("tallygrind revs HEAD~2 HEAD --format markdown");
  CHECK(accepted.exit_status == 0);
  CHECK_THAT(accepted.output,
             has("Gate passed: 1 rose as accepted") && has("(Accept) accepts this"));
  project.commit_cost(140);
  CHECK(project.run("tallygrind revs HEAD~ HEAD").exit_status == 3);
}

TEST_CASE("each worktree has its own revision's submodules") {
  Project project;
  project.git("init -q ../library");
  project.folder = "library";
  project.commit_cost(100);
  project.folder = "repo";
  project.git("submodule -q add ../library 'third party'");
  project.write("repo/x.c", "#include \"third party/x.c\"\n");
  project.commit();
  project.folder = "repo/third party";
  project.commit_cost(130);
  project.folder = "repo";
  project.commit();
  if (GENERATE(true, false)) {
    std::filesystem::remove_all(project.path("library"));
  } else {
    project.git("-C 'third party' push -q origin HEAD:refs/heads/newer");
    project.git("clone -q ../repo ../plain");
    project.folder = "plain";
  }
  const std::string settings = project.read(project.folder + "/.git/config");
  const detail::Outcome outcome = project.run("tallygrind revs HEAD~ HEAD");
  CAPTURE(outcome.log);
  CHECK_THAT(outcome.output, has("work at x.c:1, +30"));
  CHECK(project.read(project.folder + "/.git/config") == settings);
}

TEST_CASE("revs leaves paths to untracked data alone") {
  const Project project;
  project.commit_cost(1);
  project.commit_cost(2);
  const std::string corpus = project.write("repo/corpus/words.txt", "b\na\n");
  for (const std::string& path : {corpus, std::string("corpus/words.txt")}) {
    CHECK(
        project.tallygrind({"revs", "HEAD~", "HEAD", "--", "exec", "--", "cat", path}).succeeded());
  }
  project.write("repo/out.txt", "mine");
  CHECK(project.run("tallygrind revs HEAD~ HEAD -- exec -- cp x.c out.txt").succeeded());
  CHECK(project.read("repo/out.txt") == "mine");
}

TEST_CASE("builds compares two folders, and times them in turns") {
  const Sandbox sandbox;
  for (const auto& [name, cost] : {std::pair("old", 100), {"new", 130}}) {
    const std::string source =
        sandbox.write(fmt::format("{}/x.c", name), "void hot(void) { " + nops(cost) + " }");
    sandbox.must_run(
        {"gcc", "-O2", "-shared", "-fPIC", source, "-o", fmt::format("{}/libx.so", name)});
  }
  const auto builds = [&](const std::string& library) {
    return sandbox.tallygrind({"builds", "old", "new", "--check", "--rounds", "4", "--", "count",
                               "--time", "--min-run-time", "0.01", "--load", library, "--symbol",
                               "hot"});
  };
  const detail::Outcome outcome = builds("./libx.so");
  CHECK(outcome.exit_status == 3);
  CHECK_THAT(outcome.output, has("+30") && has("4 and 4 processes") && has("Old: old"));
  CHECK_THAT(builds(sandbox.path("new/libx.so")).log, has("belongs to the other side"));
}

TEST_CASE("builds compares two Python environments") {
  const Sandbox sandbox;
  for (const auto& [name, size] : {std::pair("old", 10), {"new", 90}}) {
    sandbox.must_run({"/usr/bin/python3", "-m", "venv", "--without-pip", name});
    const std::string packages =
        sandbox.must_run({sandbox.path(name) / "bin/python", "-c",
                          "import site; print(site.getsitepackages()[0], end='')"});
    sandbox.write(packages + "/lib.py", fmt::format("def f(): return sum(range({}))", size));
  }
  CHECK(sandbox
            .tallygrind({"builds", "old", "new", "--check", "--", "count", "lib.f()", "--setup",
                         "import lib", "--lang", "python", "--no-python-frames"})
            .exit_status == 3);
}

}  // namespace
}  // namespace tallygrind::test
