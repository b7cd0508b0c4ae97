#include <list>

#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/project.hpp"
#include "tests/support/results.hpp"

namespace tallygrind::test {
namespace {

/// Records made-up figures, where only the bookkeeping is tested.
class Recorded : public Project {
 public:
  Words adding(const std::string& name, Cost cost, const std::string& compiler = "g++ 12") const {
    Benchmark benchmark = costing(name, cost);
    benchmark.info.context["compiler"] = compiler;
    const std::string file = path(fmt::format("{}.json", ++files_));
    save({{benchmark}}, file);
    return {"tallygrind", "history", "add", file};
  }
  std::string record(Cost cost, const std::string& message = "change",
                     const std::string& compiler = "g++ 12") const {
    const std::string id = commit(message);
    must_run(adding("a", cost, compiler));
    return id;
  }
  void record_all(const std::map<std::string, Cost>& costs,
                  const std::string& message = "change") const {
    commit(message);
    for (const auto& [name, cost] : costs) must_run(adding(name, cost));
  }
  detail::Outcome check() const { return run("tallygrind history check --since v1"); }
  std::vector<detail::JsonValue> shown() const {
    return parse_json(run("tallygrind history show --format json").output).at("benchmarks").items();
  }

 private:
  mutable int files_ = 0;
};

TEST_CASE("a history has the gate's figures, and lists a commit once for all that it moved") {
  const Project project;
  project.write("repo/tallygrind.toml", "noise = ['logging']\n");
  for (const auto& [work, noise] : {std::pair(100, 50), {100, 500}, {120, 400}}) {
    Result result;
    for (const char* name : {"a", "b", "c", "d", "e"}) {
      result.benchmarks.push_back(
          counted(name, fmt::format("fn=f\n1 {}\nfn=logging\n1 {}\n", work, noise)));
    }
    save(result, project.path("result.json"));
    project.commit(fmt::format("work {}", work));
    project.must_run({"tallygrind", "history", "add", "../result.json"});
  }
  const std::string text = project.run("tallygrind history show").output;
  CHECK_THAT(text, !has("work 100") && has("work 120") && has("a: 100 to 120 (+20.00%); b:") &&
                       has("and 2 more") && !has("e: 100"));
  const detail::JsonValue alone =
      parse_json(project.run("tallygrind history show 'HEAD^!' --format json").output);
  const detail::JsonValue& series = alone.at("benchmarks").items().at(0);
  CHECK(series.at("points").items().size() == 1);
  CHECK(series.at("steps").items().at(0).at("delta").number() == 20);
}

TEST_CASE("history fill marks the steps that bisect finds, and resumes") {
  const Project project;
  Words commits;
  for (const int cost : {1000, 1000, -1, 1000, 1100, 1105, 900}) {
    commits.push_back(project.commit_cost(cost));
  }
  project.write("repo/staged", "");
  project.git("add staged");
  const std::string index = project.read("repo/.git/index");
  CHECK_THAT(project.run("tallygrind history fill HEAD~3").log, has("does not build"));
  const detail::Outcome resumed = project.run("tallygrind history fill HEAD");
  CHECK_THAT(resumed.output, has("3 were recorded now, 3 before, and 1 skipped"));
  CHECK_THAT(resumed.log, !has("does not build"));
  CHECK((project.read("repo/.git/index") == index));
  CHECK(project.git("status --short --ignored") == "A  staged");

  const detail::JsonValue json =
      parse_json(project.run("tallygrind history show --format json").output);
  const detail::JsonValue& hot = json.at("benchmarks").items().at(0);
  CHECK(hot.at("points").items().size() == 6);
  CHECK(hot.at("points").items().at(0).at("commit").text() == commits[0]);
  const std::vector<detail::JsonValue>& steps = hot.at("steps").items();
  REQUIRE(steps.size() == 2);
  CHECK(steps[0].at("commit").text() == commits[4]);
  CHECK(steps[0].at("delta").number() == 100);
  CHECK(steps[0].at("functions").items().at(0).at("name").text() == "work");
  CHECK(steps[1].at("delta").number() == -205);
  CHECK_THAT(project.run("tallygrind bisect HEAD~3 HEAD~1").output,
             has("over the limit: " + commits[4]));
  CHECK_THAT(project.run("tallygrind bisect HEAD~3 HEAD --improvement").output,
             has("with the improvement: " + commits[6]));
}

TEST_CASE("history check fails on creep, but not on what a commit accepted") {
  const Recorded project;
  project.record(1000);
  project.git("tag v1");
  project.record(1009);
  CHECK(project.run("tallygrind history check --since v1").exit_status == 0);
  project.record(1018);
  const detail::Outcome crept = project.run("tallygrind history check ../3.json --since v1");
  CHECK(crept.exit_status == 3);
  CHECK_THAT(crept.output, has("from 1,000 to 1,018") && has("Old: v1"));
  project.record(2000, "Check more\n\nTallygrind-Accept: a");
  project.record(2010);
  CHECK(project.run("tallygrind history check --since v1").exit_status == 0);
  project.record(2030);
  CHECK_THAT(project.run("tallygrind history check --since v1").output, has("from 2,000 to 2,030"));
  project.record(500, "change", "g++ 13");
  const detail::Outcome doubtful = project.run("tallygrind history check --since v1");
  CHECK(doubtful.exit_status == 1);
  CHECK_THAT(doubtful.output, has("another toolchain"));
  project.commit();
  CHECK_THAT(project.run("tallygrind history check ../3.json --since HEAD").log, has("no figures"));
}

TEST_CASE("a history follows a benchmark across its renaming") {
  const Recorded project;
  project.record(100);
  project.write("repo/tallygrind.toml", "renamed = { a = 'b' }");
  project.commit();
  project.must_run(project.adding("b", 200));
  CHECK_THAT(project.run("tallygrind history check --since HEAD~").output,
             has("FAIL b: Instructions rose"));
  REQUIRE(project.shown().size() == 1);
  CHECK(project.shown()[0].at("steps").items().at(0).at("functions").items().size() == 1);
}

TEST_CASE("a history follows two renamings, and an acceptance under an earlier name") {
  const Recorded project;
  project.record(100);
  project.git("tag v1");
  project.record_all({{"b", 140}});
  project.write("repo/tallygrind.toml", "renamed = { a = 'b', b = 'c' }");
  project.record_all({{"c", 140}});
  CHECK_THAT(project.check().output, has("FAIL c: Instructions rose from 100 to 140"));
  CHECK(project.shown().size() == 1);
  CHECK(project.run("tallygrind check ../1.json ../3.json").exit_status == 3);
  project.record_all({{"c", 140}}, "Squashed\n\n    Tallygrind-Accept: a");
  CHECK(project.check().exit_status == 0);
  // Now that name is another benchmark's.
  project.must_run(project.adding("a", 7));
  CHECK(project.check().exit_status == 3);
}

TEST_CASE("history check misses a benchmark that has gone, until a commit accepts that") {
  const Recorded project;
  project.record_all({{"a", 100}, {"b", 100}});
  project.git("tag v1");
  for (int commits = 0; commits < 2; ++commits) {
    project.record(100);
    CHECK(project.check().exit_status == 1);
    CHECK_THAT(project.check().output, has("b: It is missing"));
  }
  project.record(100, "Drop b\n\nTallygrind-Accept: b");
  CHECK(project.check().exit_status == 0);
  project.record(100);
  CHECK(project.check().exit_status == 0);
}

TEST_CASE("history check does not compare HEAD with itself, or keep a rise that was taken back") {
  const Recorded project;
  project.record(1000);
  project.git("tag v1");
  project.record_all({{"a", 1500}, {"new", 5}}, "Slow\n\nTallygrind-Accept: a");
  CHECK(project.check().exit_status == 0);
  CHECK_THAT(project.check().output, has("from 1,000 to 1,500") && !has("unchanged"));
  project.record_all({{"a", 990}, {"new", 5}});
  project.record_all({{"a", 1400}, {"new", 5}});
  CHECK(project.check().exit_status == 3);
  CHECK_THAT(project.check().output, has("from 1,000 to 1,400"));
}

TEST_CASE("a history takes neither a lone shard nor a shallow clone for the whole") {
  Recorded project;
  project.record(100);
  project.git("tag v1");
  project.record(100);
  project.record(100);
  save({.benchmarks = {costing("a", 100)}, .shard = Shard{1, 2}}, project.path("shard.json"));
  CHECK_THAT(project.run("tallygrind history add ../shard.json").log,
             has("error") && has("shard 1/2"));
  project.must_run(
      {"git", "clone", "-q", "--depth=1", "file://" + project.path("repo").string(), "../shallow"});
  project.folder = "shallow";
  project.git("fetch -q --depth=1 origin tag v1");
  CHECK_THAT(project.run("tallygrind history show --fetch").log, has("shallow clone"));
  CHECK_THAT(project.check().log, has("error") && has("--unshallow"));
  project.git("fetch -q --unshallow");
  CHECK(project.check().exit_status == 0);
}

TEST_CASE("bisect judges by the benchmarks that regressed, whichever others come and go") {
  const Project project;
  const auto commit = [&](const std::map<std::string, Cost>& costs) {
    std::string body;
    for (const auto& [name, cost] : costs) {
      body += fmt::format("TALLYGRIND_START_NAMED(\"{}\"); {} TALLYGRIND_STOP();\n", name,
                          nops(static_cast<int>(cost)));
    }
    project.write("repo/x.c", "#include <tallygrind/markers.h>\nint main(void) {\n" + body + "}");
    return project.commit();
  };
  const auto bisect = [&](const std::string& good) {
    return project.tallygrind(
        {"bisect", good, "HEAD", "--build",
         detail::quote_words(
             {"gcc", "-I", source_folder() / "harness/include", "x.c", "-o", "app"}),
         "--", "exec", "./app"});
  };
  commit({{"a", 100}, {"b", 100}});
  commit({{"a", 100}});
  const std::string culprit = commit({{"a", 200}});
  CHECK_THAT(bisect("HEAD~2").output, has("over the limit: " + culprit));
  commit({{"renamed", 400}});
  CHECK_THAT(bisect("HEAD~").log, has("cannot be judged") && !has("nothing to find"));
}

TEST_CASE("jobs that record at once all survive") {
  Recorded project;
  project.commit();
  project.git("clone -q --bare . ../remote.git");
  project.git("remote add origin ../remote.git");
  std::list<detail::Process> jobs;
  for (int job = 0; job < 8; ++job) {
    project.folder = "repo";
    Words words = project.adding(fmt::format("job{}", job), 10);
    if (job >= 4) {
      project.git(fmt::format("clone -q ../remote.git ../clone{}", job));
      project.folder = fmt::format("clone{}", job);
      words.emplace_back("--push");
    }
    jobs.emplace_back(project.command(words));
  }
  for (detail::Process& job : jobs) {
    const detail::Outcome outcome = job.wait();
    CAPTURE(outcome.log);
    CHECK(outcome.succeeded());
  }
  project.folder = "repo";
  CHECK(project.shown().size() == 4);
  project.git("fetch -q");
  CHECK(project.shown().size() == 8);
  Words last = project.adding("last", 10);
  last.emplace_back("--push");
  project.must_run(last);
  project.git("clone -q ../remote.git ../fresh");
  project.folder = "fresh";
  CHECK(project.shown().size() == 9);
}

TEST_CASE("a history is written only to a branch that is one") {
  Recorded project;
  project.record(100);
  project.git("clone -q --bare . ../remote.git");
  project.git("remote add origin ../remote.git");
  project.git("checkout -q --detach");
  const auto add_to = [&](const std::string& branch) {
    Words words = project.adding("b", 5);
    detail::append(words, {"--push", "--branch", branch});
    return detail::run(project.command(words));
  };
  const std::string empty = project.git("commit-tree -m Start " + project.git("mktree"));
  project.git("push -q origin HEAD:refs/heads/only-there " + empty + ":refs/heads/empty");
  const std::string before = project.git("ls-remote origin") + project.git("branch -v");
  for (const char* branch : {"main", "only-there"}) {
    CHECK_THAT(add_to(branch).log, has("error") && has("is not a history"));
  }
  CHECK_THAT(project.run("tallygrind history fill HEAD --branch main").log,
             has("is not a history") && !has("skipped"));
  CHECK(project.git("ls-remote origin") + project.git("branch -v") == before);

  CHECK(add_to("empty").succeeded());
  project.git("worktree add -q ../branch tallygrind-history");
  project.write("branch/README", "Figures.");
  project.git("-C ../branch add README");
  project.git("-C ../branch commit -qm Explain");
  project.git("worktree remove ../branch");
  CHECK(add_to("tallygrind-history").succeeded());
}

TEST_CASE("the history's commands filter as run does") {
  const Recorded project;
  project.write("repo/tallygrind.toml", "[[benchmark]]\nmatch = 'load'\nlimit = '5%'");
  project.record_all({{"parse/8", 100}, {"load", 100}});
  project.git("tag v1");
  project.record_all({{"parse/8", 100}, {"load", 200}});
  const std::string check = "tallygrind history check --since v1 --filter ";
  CHECK(project.run(check + "parse").exit_status == 0);
  CHECK(project.run(check + "load").exit_status == 3);
  CHECK_THAT(project.run(check + "parse --filter prase").log, has("\"prase\" matches no"));
  CHECK_THAT(project.run("tallygrind history show --filter parse").output,
             has("parse/8") && !has("load"));
  CHECK(project.run("tallygrind history show --filter load --filter prase").exit_status == 1);
}

TEST_CASE("a damaged entry of the history is named and skipped") {
  const Recorded project;
  project.record(100);
  const std::string damaged = project.record(200);
  project.record(100);
  project.git("worktree add -q ../branch tallygrind-history");
  CHECK_THAT(detail::run(project.command(project.adding("a", 1))).log, has("is checked out"));
  const std::string file = project.git("-C ../branch ls-files *" + damaged + "*");
  const auto [from, to, reason] =
      GENERATE(std::tuple("200", "201", "do not match"), std::tuple("}", "", "not valid JSON"),
               std::tuple("\"version\": 1", "\"version\": 2", "later release"));
  project.write("branch/" + file, detail::replace_all(project.read("branch/" + file), from, to));
  project.git("-C ../branch commit -qam damage");
  CHECK_THAT(project.run("tallygrind history show").log, has(file) && has(reason));
  CHECK(project.shown().at(0).at("points").items().size() == 2);
}

TEST_CASE("a result is not recorded for a commit that it was not measured at") {
  const Project project;
  project.commit();
  project.must_run({"tallygrind", "count", nops(3), "-o", "a.json"});
  project.commit();
  CHECK_THAT(project.run("tallygrind history add a.json").log, has("error") && has("--commit"));
  CHECK(project.run("tallygrind history add a.json --commit HEAD~").succeeded());
}

TEST_CASE("the history page marks steps and breaks") {
  if (lacks_browser()) return;
  const Recorded project;
  project.record(100);
  const std::string first = project.record(150, "<img src=x> slower");
  project.record(900, "new image", "g++ 13");
  project.record(800, "faster", "g++ 13");
  const detail::Outcome shown = project.run("tallygrind history show --export html=../page.html");
  CHECK_THAT(shown.output,
             has("There is a break at") && has("a: 100 to 150") && !has("150 to 900"));
  CHECK_THAT(browse(project.read("page.html"), R"(
    see('marks', all('.step.bad').length + ',' + all('.step.good').length + ',' + all('.break').length);
    see('pieces', all('.line')[0].getAttribute('d').split('M').length - 1);
    see('latest', texts('#step td'));
    all('.step')[0].dispatchEvent(new MouseEvent('click'));
    see('chosen', texts('#step h3') + all('img').length);
    see('address', location.hash);
    all('#benchmark .sortable td button')[0].focus();
    document.activeElement.click();
    see('focus', document.activeElement.tagName + isInView(document.activeElement));
    returnTo(location.hash.replace(/.{33}$/, ''));
    see('short', texts('#step h3').slice(0, 4) + texts('#notice'));
    for (const address of ['benchmark=gone', 'commit=0000000']) {
      returnTo('#' + address);
      see('notice', texts('#notice'));
    }
    see('small', [...inFrameOfWidth(420).querySelectorAll('.plot text')].filter(text => text.getBoundingClientRect().height < 11).length);)"),
             has("focus=H3true\n") && has("short=-100\n") && has("small=0\n") &&
                 has("notice=This history has no benchmark \"gone\".\n") &&
                 has("notice=This history has no commit \"0000000\".\n") && has("marks=1,1,1\n") &&
                 has("pieces=2\n") && has("latest=-100|f|") &&
                 has("chosen=+50 (+50%) at " + first.substr(0, 10) + " <img src=x> slower0\n") &&
                 has("commit=" + first));
}

}  // namespace
}  // namespace tallygrind::test
