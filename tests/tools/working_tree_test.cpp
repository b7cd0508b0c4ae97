#include "stats/text/strings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/figures_project.hpp"

namespace tallygrind::test {
namespace {

TEST_CASE("one revision is compared with the working tree, which is left as it is") {
  const FiguresProject project;
  project.write("repo/.gitignore", "ignored.part\n");
  project.commit_part("gone", 1);
  project.commit_part("staged", 1000);
  project.commit_part("edited", 1000);
  std::filesystem::remove(project.path("repo/gone.part"));
  project.write("repo/staged.part", "fn=staged\n1 1020\n");
  project.git("add staged.part");
  project.write("repo/edited.part", "fn=edited\n1 1300\n");
  project.write("repo/new.part", "fn=new\n1 4000\n");
  project.write("repo/ignored.part", "fn=ignored\n1 50000\n");
  const auto state = [&] {
    return project.git("--no-optional-locks status --porcelain --ignored") +
           project.read("repo/.git/index") + project.git("count-objects") +
           project.git("worktree list");
  };
  const std::string before = state();
  const detail::Outcome outcome = project.revs("HEAD");
  CAPTURE(outcome.log);
  CHECK(outcome.exit_status == 3);
  CHECK_THAT(outcome.output, has("from 2,001 to 6,320") && has("New: the working tree"));
  CHECK(state() == before);
  CHECK(project.leftovers().empty());
}

TEST_CASE("what an earlier build left in the working tree is not measured") {
  const Project project;
  project.write("repo/.gitignore", "");
  project.write("repo/tallygrind.toml",
                "build = '[ -e libx.so ] || gcc -O2 -g -shared -fPIC x.c -o libx.so'\n"
                "measure = 'count --load ./libx.so --symbol hot'\n");
  project.commit_cost(100);
  project.must_run({"gcc", "-O2", "-shared", "-fPIC", "x.c", "-o", "libx.so"});
  project.write("repo/x.c", "void hot(void) { " + nops(200) + " }\n");
  CHECK(project.run("tallygrind revs HEAD").exit_status == 3);
}

TEST_CASE("the counts of a base are reused until something that went into them changes") {
  FiguresProject project;
  const std::string log = project.path("builds.log");
  project.environment["HOME"] = project.path("outside");
  const std::string path = project.write("outside/x.part", "fn=x\n1 1000\n");
  const std::string outside = Words{path, "~/x.part", "\"$HOME\"/x.part"}.at(GENERATE(0U, 1U, 2U));
  project.write("repo/tallygrind.toml",
                fmt::format("build = 'echo built >>{}; (echo version: 1; echo cmd: hot; echo "
                            "events: Ir; cat *.part {}) >all.out'\nmeasure = 'show all.out'\n",
                            log, outside));
  project.commit_part("a", 1000);
  const auto builds_for = [&](const std::string& arguments, int status = 0) {
    project.write("builds.log", "");
    const detail::Outcome outcome = project.revs(arguments);
    CAPTURE(outcome.log, outcome.output);
    CHECK(outcome.exit_status == status);
    return detail::split(project.read("builds.log"), "\n").size();
  };
  CHECK(builds_for("HEAD") == 2);
  CHECK(builds_for("HEAD") == 1);
  project.write("repo/a.part", "fn=a\n1 1100\n");
  CHECK(builds_for("HEAD", 3) == 1);
  CHECK(builds_for("HEAD --limit 10%") == 1);
  project.commit();
  CHECK(builds_for("HEAD") == 2);
  project.write("outside/x.part", "fn=x\n1 9000\n");
  CHECK(builds_for("HEAD") == 2);
  project.environment["CFLAGS"] = "-O3";
  CHECK(builds_for("HEAD") == 2);
  CHECK(builds_for("HEAD HEAD") == 2);
}

TEST_CASE("an acceptance does not cover a further rise that is not committed") {
  const FiguresProject project;
  project.commit_part("a", 1000);
  project.commit_part("a", 1100, "Slower\n\nTallygrind-Accept: hot");
  CHECK(project.revs("HEAD~").exit_status == 0);
  project.write("repo/b.part", "fn=b\n1 500\n");
  CHECK(project.revs("HEAD~").exit_status == 3);
}

}  // namespace
}  // namespace tallygrind::test
