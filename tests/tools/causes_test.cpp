#include <fmt/format.h>

#include "stats/text/strings.hpp"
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

TEST_CASE("a flag is not guessed at, and proving finds it") {
  const Edited project;
  project.write("repo/flags", "-O0\n");
  project.commit();
  const detail::Outcome proven =
      project.run("tallygrind revs HEAD~ HEAD --prove-failed --format markdown");
  CHECK(proven.exit_status == 3);
  CHECK_THAT(proven.output,
             has("Proven cause: flags:1 costs +") && has("      - -O2\n      + -O0\n"));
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
  CHECK_THAT(project.run("tallygrind revs HEAD").output,
             has("Saved by: fill at a line deleted after work.cpp:9"));
}

}  // namespace
}  // namespace tallygrind::test
