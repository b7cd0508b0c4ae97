#include <fmt/format.h>

#include "stats/text/strings.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/project.hpp"

namespace tallygrind::test {
namespace {

/// A library in which `measured` leads to a loop that headers and a flag decide on.
class Edited : public Project {
 public:
  Edited() {
    write("repo/tallygrind.toml",
          "build = 'g++ $(cat flags) -g -fPIC -shared *.cpp -o libx.so'\n"
          "measure = 'count --load ./libx.so --symbol measured -n 10 --name it'\n");
    write("repo/.gitignore", "libx.so\n");
    write("repo/flags", "-O2\n");
    write("repo/sizes.h",
          "#define FACTOR 1\nconstexpr int spare = 7;\nconstexpr int rounds = 100 * FACTOR;\n");
    write("repo/work.cpp", R"(#include <vector>
#include "sizes.h"
volatile long sink;
__attribute__((noipa)) void fill(int n) {
  std::vector<long> all;
  all.reserve(n);
  for (int i = 0; i < n; ++i) {
    all.push_back(sink + i);
  }
  sink = all.back();
}
)");
    write("repo/main.cpp", R"(#include "sizes.h"
volatile int mark;
void fill(int);
extern "C" void measured() {
  mark = 1;

  fill(rounds);
}
)");
    commit("base");
    edit("main.cpp", "mark = 1;", "mark = 2;");
    edit("sizes.h", "spare = 7", "spare = 8");
    edit("work.cpp", "sink + i);", "sink + i);  // The hot line.");
  }

  void edit(const std::string& file, const std::string& from, const std::string& to) const {
    write("repo/" + file, detail::replace_all(read("repo/" + file), from, to));
  }
  detail::JsonValue verdict(const std::string& command) const {
    const detail::Outcome outcome = run("tallygrind " + command + " --format json");
    INFO(outcome.log);
    return parse_json(outcome.output);
  }
};

std::string place_in(const detail::JsonValue& cause) {
  return fmt::format("{}:{}", cause.at("file").text(), cause.at("line").number());
}

TEST_CASE("the start of a sum is not blamed for a loop's bound or a pragma") {
  const auto [file, from, to, place] =
      GENERATE(table<std::string, std::string, std::string, std::string>(
          {{"sizes.h", "100 *", "150 *", "sizes.h:3"},
           {"main.cpp", "#include", "#pragma GCC optimize(\"O0\")\n#include", "main.cpp:1"}}));
  const Edited project;
  project.write("repo/main.cpp", R"(#include "sizes.h"
volatile int mark;
extern "C" void measured() {
  int sum = 0;
  for (int i = 0; i < rounds; ++i) {
    sum += mark;
  }
  mark = sum;
}
)");
  project.commit("a sum");
  project.edit("main.cpp", "sum = 0", "sum = 1");
  project.edit(file, from, to);
  const detail::JsonValue verdict = project.verdict("revs HEAD");
  REQUIRE(verdict.at("causes").items().size() == 1);
  CHECK(place_in(verdict.at("causes").items()[0]) == place);
}

TEST_CASE("the cause is the edit that costs, inferred and proven alike") {
  const auto [file, from, to, place] =
      GENERATE(table<std::string, std::string, std::string, std::string>(
          {{"sizes.h", "100 *", "150 *", "sizes.h:3"},
           {"work.cpp", "  all.reserve(n);\n", "", "work.cpp:6"},
           {"work.cpp", "sink + i", "i % (sink | 3) % (sink | 5)", "work.cpp:8"},
           {"main.cpp", "fill(rounds)", "fill(2 * rounds)", "main.cpp:7"}}));
  CAPTURE(to);
  const Edited project;
  project.edit(file, from, to);
  for (const bool proves : {false, true}) {
    const detail::JsonValue verdict = project.verdict(proves ? "revs HEAD --prove" : "revs HEAD");
    REQUIRE(verdict.at("causes").items().size() == 1);
    const detail::JsonValue& cause = verdict.at("causes").items()[0];
    CHECK(place_in(cause) == place);
    CHECK(cause.at("proven").boolean() == proves);
    CHECK_THAT(cause.at("old_text").text(), has(std::string(detail::trim(from))));
    CHECK(cause.at("benchmarks").items().at(0).at("delta").number() ==
          verdict.at("benchmarks").items().at(0).at("delta").number());
  }
  CHECK(project.leftovers().empty());
}

TEST_CASE("a history names the edit of each step, from what it has recorded") {
  const Edited project;
  project.commit("harmless");
  const std::vector<std::array<std::string, 4>> edits{
      {"sizes.h", "100 *", "150 *", "sizes.h:3"},
      {"work.cpp", "sink + i", "i % (sink | 3) % (sink | 5)", "work.cpp:8"},
      {"main.cpp", "fill(rounds)", "fill(2 * rounds)", "main.cpp:7"},
      {"work.cpp", "  all.reserve(n);\n", "", "work.cpp:6"}};
  int mark = 2;
  for (const auto& [file, from, to, place] : edits) {
    project.edit(file, from, to);
    project.edit("main.cpp", fmt::format("mark = {}", mark), fmt::format("mark = {}", mark + 1));
    ++mark;
    project.commit("costly");
  }
  REQUIRE(project.run("tallygrind history fill HEAD~5..HEAD").succeeded());
  const detail::JsonValue history = project.verdict("history show");
  for (std::size_t i = 0; i < edits.size(); ++i) {
    const detail::JsonValue& commit = history.at("commits").items().at(i + 1);
    REQUIRE(commit.at("causes").items().size() == 1);
    CHECK(place_in(commit.at("causes").items()[0]) == edits[i][3]);
    CHECK(commit.at("causes").items()[0].at("benchmarks").items().at(0).at("delta").number() ==
          Approx(commit.at("moved").items().at(0).at("delta").number()).epsilon(0.2));
  }
  CHECK_THAT(project.run("tallygrind history show 'HEAD~3^!'").output,
             has("Likely cause: sizes.h:3 costs +") && has("+ constexpr int rounds = 150") &&
                 !has("work.cpp"));
  CHECK(place_in(project.verdict("history check --since HEAD~").at("causes").items().at(0)) ==
        "work.cpp:6");
  project.run("tallygrind history show --export html=../page.html");
  if (lacks_browser()) return;
  CHECK_THAT(
      browse(project.read("page.html"), "see('edit', texts('#step .place') + texts('#step mark'));",
             "#commit=" + project.git("rev-parse HEAD~3").substr(0, 7)),
      has("edit=sizes.h:30|5\n"));
}

TEST_CASE("two built folders give the edits between their sources") {
  Edited project;
  project.git("worktree add -q ../old HEAD");
  project.git("mv work.cpp filling.cpp");
  project.edit("sizes.h", "100 *", "150 *");
  for (const char* folder : {"old", "repo"}) {
    project.folder = folder;
    project.must_run({"sh", "-c", "g++ -O2 -g -fPIC -shared *.cpp -o libx.so"});
  }
  const detail::JsonValue verdict = project.verdict("builds ../old .");
  REQUIRE(verdict.at("causes").items().size() == 1);
  CHECK(place_in(verdict.at("causes").items()[0]) == "sizes.h:3");
  CHECK_THAT(verdict.at("causes").items()[0].at("old_text").text(), has("100 *"));
}

TEST_CASE("saved results name an edit that they hold, and otherwise say that they cannot") {
  const Edited project;
  const auto measure = [&](const std::string& file) {
    project.must_run({"sh", "-c", "g++ -O2 -g -fPIC -shared *.cpp -o libx.so"});
    project.run("tallygrind count --load ./libx.so --symbol measured -n 10 -o ../" + file);
  };
  const auto report = [&] {
    return project.run("tallygrind check ../old.json ../new.json").output;
  };
  measure("old.json");
  project.edit("main.cpp", "mark = 2", "mark = 3");
  project.edit("work.cpp", "volatile long", "// Two lines\n// more.\nvolatile long");
  SECTION("a line that ran") {
    project.edit("work.cpp", "sink + i", "i % (sink | 3) % (sink | 5)");
    measure("new.json");
    CHECK_THAT(report(), has("Likely cause: work.cpp:10 costs +") && has("not hold the old text") &&
                             has("+ all.push_back(i %") && !has("main.cpp") && !has("No edit"));
    project.edit("work.cpp", "Two lines", "Edited since");
    CHECK_THAT(report(),
               has("is not here as it was measured") && !has("cause:") && has("To blame"));
  }
  SECTION("a deleted line") {
    project.edit("work.cpp", "  sink = all", "  " + nops(100) + "\n  sink = all");
    measure("old.json");
    project.edit("work.cpp", "  " + nops(100) + "\n", "");
    measure("new.json");
    CHECK_THAT(report(), has("Likely cause: work.cpp:12 costs -"));
  }
  SECTION("a constant in a header") {
    project.edit("sizes.h", "100 *", "150 *");
    measure("new.json");
    CHECK_THAT(report(), has("only the source lines near those that ran") && !has("cause:"));
  }
  SECTION("against a baseline file") {
    project.run("tallygrind check ../baseline.json ../old.json --accept");
    project.write("old.json", project.read("baseline.json"));
    project.edit("work.cpp", "reserve(n)", "reserve(1)");
    measure("new.json");
    CHECK_THAT(report(), has("holds too little") && has("To blame: fill at work.cpp"));
  }
}

TEST_CASE("in CI a cause is a link and an annotation, whatever its file is called") {
  Edited project;
  project.git("mv work.cpp 'a,b%(c).cpp'");
  project.edit("a,b%(c).cpp", "reserve(n)", "reserve(1)");
  const std::string commit = project.commit();
  project.environment["GITHUB_ACTIONS"] = "true";
  project.environment["GITHUB_SERVER_URL"] = "https://example.invalid";
  project.environment["GITHUB_REPOSITORY"] = "owner/name";
  const detail::Outcome outcome = project.run(
      "tallygrind revs HEAD~ HEAD --format markdown --export code-quality=../quality.json");
  CHECK_THAT(outcome.output, has("[`a,b%(c).cpp:6`](https://example.invalid/owner/name/blob/" +
                                 commit + "/a%2Cb%25%28c%29.cpp#L6)"));
  CHECK_THAT("\n" + outcome.log,
             has("\n::error file=a%2Cb%25(c).cpp,line=6,title=tallygrind::Likely cause: this edit "
                 "costs +") &&
                 has("%25) in it, which fails.\n"));
  const detail::JsonValue report = parse_json("{\"all\": " + project.read("quality.json") + "}");
  const detail::JsonValue& entry = report.at("all").items().at(0);
  CHECK(entry.at("location").at("path").text() == "a,b%(c).cpp");
  CHECK(entry.at("location").at("lines").at("begin").number() == 6);
  CHECK(entry.at("severity").text() == "major");
}

TEST_CASE("a flag is not guessed at, and proving finds it") {
  const Edited project;
  project.write("repo/flags", "-O0\n");
  project.commit();
  const detail::Outcome proven =
      project.run("tallygrind revs HEAD~ HEAD --prove-failed --format markdown");
  CHECK(proven.exit_status == 3);
  CHECK_THAT(proven.output,
             has("Proven cause: `flags:1` costs +") && has("```diff\n- -O2\n+ -O0\n```\n"));
  CHECK_THAT(project.run("tallygrind revs HEAD~ HEAD --prove --prove-builds 0").output,
             has("stopped at its budget"));
}

TEST_CASE("bisect names the edit, also in a file that was renamed") {
  const Edited project;
  project.commit("harmless");
  project.git("mv work.cpp filling.cpp");
  project.edit("filling.cpp", "reserve(n)", "reserve(1)");
  project.commit("guilty");
  const detail::JsonValue verdict = project.verdict("bisect HEAD~2 HEAD");
  CHECK(place_in(verdict.at("causes").items().at(0)) == "filling.cpp:6");
}

TEST_CASE("a function is itself after a refactoring") {
  const Edited project;
  SECTION("another name and a parameter") {
    project.edit("work.cpp", "fill(int n) {", "fill_up(int n, bool) {\n  " + nops(10));
    project.edit("main.cpp", "fill(int)", "fill_up(int, bool)");
    project.edit("main.cpp", "fill(rounds)", "fill_up(rounds, true)");
  }
  SECTION("inlined the other way round") {
    const auto write_with = [&](const char* leaf, const char* middle, int more) {
      project.write("repo/work.cpp",
                    fmt::format("static __attribute__(({})) inline void leaf() {{ {} }}\n"
                                "static __attribute__(({})) inline void middle() {{ leaf(); {} }}\n"
                                "void fill(int) {{ middle(); {} }}\n",
                                leaf, nops(900), middle, nops(5), nops(more)));
    };
    write_with("noinline", "always_inline", 5);
    project.commit();
    write_with("always_inline", "noinline", 25);
  }
  const detail::JsonValue verdict = project.verdict("revs HEAD");
  const double largest =
      verdict.at("benchmarks").items().at(0).at("functions").items().at(0).at("delta").number();
  CHECK((largest > 0 && largest < 30));
}

TEST_CASE("a saving by a deleted line is not put on its neighbour") {
  const Edited project;
  project.edit("work.cpp", "  sink = all", "  " + nops(100) + "\n  sink = all");
  project.commit();
  project.edit("work.cpp", "  " + nops(100) + "\n", "");
  CHECK_THAT(project.run("tallygrind revs HEAD --details").output,
             has("Saved by: fill at a line deleted after work.cpp:9"));
}

}  // namespace
}  // namespace tallygrind::test
