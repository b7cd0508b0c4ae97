#include <tallygrind/revisions.hpp>

#include "stats/text/strings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/figures_project.hpp"
#include "tests/support/locations.hpp"

namespace tallygrind::test {
namespace {

std::string accepting(const std::string& text, const std::string& subject = "Validate") {
  return subject + "\n\nTallygrind-Accept: " + text;
}

std::string line_to_paste(const detail::Outcome& outcome) {
  CAPTURE(outcome.log);
  REQUIRE_FALSE(outcome.output.empty());
  const std::string_view last = detail::trim(detail::split_lines(outcome.output).back());
  REQUIRE(last.starts_with("Tallygrind-Accept: "));
  return std::string(last);
}

TEST_CASE("a failed gate prints the line that accepts its rise, and no more") {
  const FiguresProject project;
  project.commit_part("a", 1000);
  project.git("tag base");
  project.commit_part("a", 1114);
  const std::string line = line_to_paste(project.revs());
  CHECK(line == "Tallygrind-Accept: hot +12%");
  project.commit("Meant\n\n" + line);
  project.commit_part("a", 1120);
  CHECK(project.revs("base HEAD").exit_status == 0);
  project.commit_part("a", 1121);
  const detail::Outcome more = project.revs("base HEAD");
  CHECK(more.exit_status == 3);
  CHECK_THAT(more.output, has("(Meant) accepts only +12%."));
  CHECK(line_to_paste(more) == "Tallygrind-Accept: hot +0.09%");
  project.commit("Also meant\n\n" + line_to_paste(more));
  CHECK(project.revs("base HEAD").exit_status == 0);
}

TEST_CASE("an acceptance without a bound covers the cost at its commit") {
  const FiguresProject project;
  project.commit_part("a", 1000);
  project.git("checkout -q -b request");
  project.commit_part("a", 1100, accepting("hot"));
  const Cost later = GENERATE(5, 900);
  project.commit_part("b", later);
  // What main gains meanwhile is no part of the rise.
  project.git("checkout -q main");
  project.commit_part("c", 500);
  project.git("merge -q --no-edit request");
  const detail::Outcome merged = project.revs();
  CAPTURE(merged.output, merged.log);
  CHECK(merged.exit_status == (later == 5 ? 0 : 3));
  CHECK(project.revs("main~2 request").exit_status == merged.exit_status);
  if (later == 5) return;
  CHECK_THAT(merged.output, has("but not what has changed since"));
  CHECK(line_to_paste(merged) == "Tallygrind-Accept: hot +57%");
}

TEST_CASE("an acceptance does not work again from a stacked branch") {
  const FiguresProject project;
  const std::string text = GENERATE("hot", "hot +10%");
  const std::string how = GENERATE("squash", "squash without the message", "cherry-pick",
                                   "squash, and edit the same line");
  CAPTURE(text, how);
  project.commit_part("a", 1000);
  project.git("tag v1");
  project.git("checkout -q -b first");
  project.commit_part("a", 1100, accepting(text));
  project.git("checkout -q -b second");
  project.commit_part("b", 50);
  project.git("checkout -q main");
  project.commit("Unrelated");
  if (how == "cherry-pick") {
    project.git("cherry-pick first");
  } else {
    project.git("merge -q --squash first");
    project.git(how == "squash without the message" ? "commit -q -m First" : "commit -q --no-edit");
  }
  if (how == "squash, and edit the same line") project.commit_part("a", 1101);
  project.git("merge -q --no-edit -X ours second");
  const detail::Outcome outcome = project.revs();
  CHECK(outcome.exit_status == 3);
  CHECK_THAT(outcome.output, has("had come in before"));
  project.must_run({"tallygrind", "history", "fill", "HEAD"});
  CHECK(project.run("tallygrind history check --since v1").exit_status == 3);
}

TEST_CASE("an empty accepting commit is spent though a rebase keeps it") {
  FiguresProject project;
  project.environment["GIT_AUTHOR_DATE"] = "2020-01-01T00:00:00Z";
  project.commit_part("a", 1000);
  project.git("checkout -q -b first");
  project.commit_part("a", 1100);
  project.commit(accepting("hot +10%"));
  project.git("checkout -q -b second");
  project.commit_part("b", 50);
  project.git("checkout -q main");
  project.git("merge -q --squash first");
  project.git("commit -q --no-edit");
  CHECK(project.revs().exit_status == 0);
  project.git("rebase -q main second");
  REQUIRE_THAT(project.git("log --format=%B main..second"), has("Tallygrind-Accept"));
  CHECK(project.revs("main second").exit_status == 3);
}

TEST_CASE("an empty accepting commit is not spent by another with its message") {
  FiguresProject project;
  project.commit_part("a", 1000);
  project.git("checkout -q -b other");
  project.environment["GIT_AUTHOR_DATE"] = "2020-01-01T00:00:00Z";
  project.commit_part("b", 100);
  project.commit(accepting("hot"));
  project.git("checkout -q main");
  project.environment["GIT_AUTHOR_DATE"] = "2020-01-02T00:00:00Z";
  project.commit_part("a", 1100);
  project.commit(accepting("hot"));
  project.git("rebase -q main other");
  CHECK(project.revs("main other").exit_status == 0);
}

TEST_CASE("two branches that accept in the same words each have their own rise") {
  const FiguresProject project;
  project.commit_part("a", 1000);
  const std::string text = GENERATE("hot", "hot +10%");
  project.git("checkout -q -b other");
  project.commit_part("b", 100, accepting(text));
  project.git("checkout -q main");
  project.commit_part("a", 1100, accepting(text));
  project.git("merge -q --no-edit other");
  CHECK(project.revs().exit_status == 0);
  CHECK(project.revs("HEAD~2 HEAD").exit_status == 0);
}

TEST_CASE("history check does not let an acceptance cover a later rise before the next record") {
  const FiguresProject project;
  const auto check = [&] {
    project.must_run({"tallygrind", "history", "fill", "HEAD^!"});
    return project.run("tallygrind history check --since v1");
  };
  project.commit_part("a", 1000);
  project.git("tag v1");
  check();
  project.commit_part("a", 1009);
  check();
  const std::string text = GENERATE("hot", "hot +10%");
  const std::string accepted = project.commit_part("a", 1109, accepting(text));
  if (GENERATE(true, false)) {
    project.commit_part("b", 1000);
    CHECK(check().exit_status == 3);
    project.commit();
    CHECK(check().exit_status == 3);
    return;
  }
  project.commit();
  const detail::Outcome unrecorded = check();
  CHECK(unrecorded.exit_status == (text == "hot" ? 3 : 0));
  if (text == "hot") CHECK_THAT(unrecorded.output, has("history fill '" + accepted.substr(0, 10)));
  project.must_run({"tallygrind", "history", "fill", "HEAD"});
  CHECK(check().exit_status == 0);
  // Given back, it cannot be spent again.
  project.commit_part("a", 1000);
  check();
  project.commit_part("a", 1050);
  const detail::Outcome again = check();
  CHECK(again.exit_status == 3);
  project.commit("Meant\n\n" + line_to_paste(again));
  CHECK(check().exit_status == 0);
}

TEST_CASE("bisect passes over accepted rises when it is asked to") {
  const FiguresProject project;
  project.commit_part("a", 1000);
  project.git("tag good");
  const std::string meant = project.commit_part("a", 1100);
  project.commit(accepting(GENERATE("hot", "hot +10%")));
  project.commit_part("b", 1);
  const std::string culprit = project.commit_part("b", 100);
  project.commit_part("c", 1);
  CHECK_THAT(project.run("tallygrind bisect good HEAD").output, has("over the limit: " + meant));
  const detail::Outcome outcome = project.run("tallygrind bisect good HEAD --acceptances");
  CAPTURE(outcome.log);
  CHECK_THAT(outcome.output, has("over the limit: " + culprit));
}

TEST_CASE("a command that does not gate says so if a limit is configured") {
  const FiguresProject project;
  project.commit_part("a", 1000);
  project.commit_part("a", 2000);
  save({{costing("a", 1)}}, project.path("repo/r.json"));
  const std::string command = GENERATE("revs HEAD~ HEAD -- show all.out",
                                       "revs HEAD~ HEAD --no-check", "diff r.json r.json");
  CHECK_THAT(project.run("tallygrind " + command).log, !has("not a gate"));
  project.write("repo/tallygrind.toml", project.read("repo/tallygrind.toml") + "limit = '1%'\n");
  const detail::Outcome outcome = project.run("tallygrind " + command);
  CHECK(outcome.exit_status == 0);
  CHECK_THAT(outcome.log, has("This was not a gate"));
}

TEST_CASE("the library gates revisions and a history as the command does") {
  const FiguresProject project;
  project.commit_part("a", 1000);
  project.commit_part("a", 1200);
  project.commit(accepting("hot +10%"));
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(project.path("repo"));
  RevisionOptions options{Recipe::load("tallygrind.toml"), GateConfig::load("tallygrind.toml")};
  options.recipe.program = program();
  const Comparison revisions = compare_revisions("HEAD~2", "HEAD", options).comparison;
  CHECK(history_fill("HEAD", options).recorded_now == 3);
  const Comparison crept = history_check({}, "HEAD~2", options).comparison;
  std::filesystem::current_path(before);
  CHECK(revisions.has_regression());
  CHECK(report(revisions) == project.revs("HEAD~2 HEAD").output);
  CHECK(report(crept) == project.run("tallygrind history check --since HEAD~2").output);
}

}  // namespace
}  // namespace tallygrind::test
