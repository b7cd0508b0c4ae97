#include "tests/support/catch.hpp"
#include "tests/support/figures_project.hpp"

namespace tallygrind::test {
namespace {

/// The benchmark is the parts in bench/, and the code that it measures is code.part.
class CarryingProject : public FiguresProject {
 public:
  CarryingProject() { carry("['bench']"); }
  void carry(const std::string& paths) const {
    write("repo/tallygrind.toml",
          "build = '(echo version: 1; echo cmd: hot; echo events: Ir; cat *.part bench/*.part) "
          ">all.out && sh bench/needs.sh'\nmeasure = 'show all.out'\ncarry = " +
              paths + "\n");
  }
  std::string commit_benchmark(Cost cost, const std::string& needs = "true") const {
    write("repo/bench/needs.sh", needs);
    return commit_part("bench/loop", cost, "Edit the benchmark");
  }
  detail::JsonValue hot_in_history() const {
    return parse_json(run("tallygrind history show --format json").output)
        .at("benchmarks")
        .items()
        .at(0);
  }
};

TEST_CASE("an edit to a carried benchmark is no regression, and hides none") {
  const CarryingProject project;
  project.write("repo/bench/gone.part", "fn=gone\n1 5000\n");
  project.commit_part("code", 1000);
  project.commit_benchmark(100);
  project.git("tag base");
  project.git("rm -q bench/gone.part");
  project.commit_benchmark(900);
  const detail::Outcome edited = project.revs("base HEAD");
  CAPTURE(edited.log);
  CHECK(edited.exit_status == 0);
  CHECK_THAT(edited.output, has("1 unchanged") && has("were carried from") && has(": bench."));
  project.commit_part("code", 1100);
  CHECK(project.revs("base HEAD").exit_status == 3);
}

TEST_CASE("a base keeps its own benchmarks if the carried ones need newer code") {
  const CarryingProject project;
  project.commit_part("code", 1000);
  project.commit_benchmark(100);
  project.write("repo/new-api", "");
  project.write("repo/code.part", "fn=code\n1 1500\n");
  project.commit_benchmark(100, "test -e new-api");
  const detail::Outcome outcome = project.revs();
  CHECK(outcome.exit_status == 3);
  CHECK_THAT(outcome.output, has("The carried files do not work on the old side"));
}

TEST_CASE("a carried case that fails on the base is not taken for an added one") {
  const Project project;
  project.write("repo/tallygrind.toml",
                "measure = 'run test_a.py --python /usr/bin/python3 --no-python-frames'\n"
                "carry = 'test_a.py'\nallow = 'added'\n");
  const auto commit_with = [&](const std::string& function, const std::string& arguments) {
    project.write("repo/work.py", function);
    project.write("repo/test_a.py",
                  "import work\ndef test_a(benchmark):\n    benchmark(work.f" + arguments + ")\n");
    project.commit();
  };
  commit_with("def f(): return sum(range(10))\n", "");
  commit_with("def f(n): return sum(range(n))\n", ", 500");
  CHECK(project.run("tallygrind revs HEAD~ HEAD").exit_status == 3);
}

TEST_CASE("commits older than their benchmarks are compared, bisected and recorded") {
  const CarryingProject project;
  const std::string first = project.commit_part("code", 1000);
  project.commit_part("code", 1001);
  const std::string guilty = project.commit_part("code", 1500);
  project.commit_benchmark(100);
  project.commit_benchmark(9000);
  CHECK(project.revs(first + " " + guilty).exit_status == 3);
  CHECK_THAT(project.run("tallygrind bisect " + first + " HEAD").output,
             has("First commit over the limit: " + guilty) && has("were carried from"));
  CHECK_THAT(project.run("tallygrind history fill HEAD").output, has("5 were recorded now"));
  const detail::JsonValue hot = project.hot_in_history();
  CHECK(hot.at("points").items().at(0).at("per_iteration").number() == 10000);
  REQUIRE(hot.at("steps").items().size() == 1);
  CHECK(hot.at("steps").items()[0].at("commit").text() == guilty);
}

TEST_CASE("a history marks where the carried files changed, and doubts a change across that") {
  const CarryingProject project;
  project.commit_part("code", 1000);
  project.commit_benchmark(100);
  project.git("tag v1");
  project.run("tallygrind history fill HEAD^!");
  const std::string edit = project.commit_benchmark(GENERATE(900, 1));
  project.run("tallygrind history fill HEAD^!");
  CHECK_THAT(project.run("tallygrind history show").output,
             has("The carried files changed at " + edit.substr(0, 10)));
  CHECK(project.hot_in_history().at("steps").items().empty());
  CHECK(project.hot_in_history().at("breaks").items().size() == 1);
  const detail::Outcome doubted = project.run("tallygrind history check --since v1");
  CHECK(doubted.exit_status == 1);
  CHECK_THAT(doubted.output, has("other carried files"));
  project.run("tallygrind history fill v1^! --again");
  CHECK(project.run("tallygrind history check --since v1").exit_status == 0);
}

TEST_CASE("a carried path that is no part of the project is an error") {
  const CarryingProject project;
  project.commit_part("code", 1000);
  project.commit_benchmark(100);
  const auto [paths, error] = GENERATE(
      table<std::string, std::string>({{"['bench', 'bnech']", "\"bnech\", but git knows no such"},
                                       {"'bench/*'", "not patterns"},
                                       {"['../bench']", "outside the repository"},
                                       {"['./']", "the whole project"}}));
  project.carry(paths);
  const detail::Outcome outcome = project.revs();
  CHECK(outcome.exit_status == 1);
  CHECK_THAT(outcome.log, has(error));
}

}  // namespace
}  // namespace tallygrind::test
