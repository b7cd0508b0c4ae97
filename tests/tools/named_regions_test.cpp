#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/suites.hpp"

namespace tallygrind::test {
namespace {

SuiteOutcome count_regions(const std::string& body, const std::string& options = "",
                           const std::string& compiler = "gcc -std=c99") {
  const Sandbox sandbox;
  sandbox.write("app.c", nops_macro + R"(
    #define asm __asm__
    #include <sys/wait.h>
    #include <unistd.h>
    #include <tallygrind/markers.h>
    int main(void) {)" + body +
                             "return 0; }");
  Words words = detail::split_words(compiler + " -O2 -Wall -Wextra -Werror app.c -o app -I");
  words.push_back(source_folder() / "harness/include");
  sandbox.must_run(words);
  sandbox.must_run({sandbox.path("app")});
  const detail::Outcome outcome =
      sandbox.tallygrind(detail::split_words("exec --format json " + options + " -- ./app"));
  return {outcome, outcome.output.empty() ? Result() : parse_result(outcome.output)};
}

TEST_CASE("each name of a region is a benchmark") {
  const SuiteOutcome run = count_regions(R"(
    for (int i = 0; i < 3; ++i) {
      TALLYGRIND_START_NAMED("parse"); NOPS(1000); TALLYGRIND_STOP();
      NOPS(9000);
      TALLYGRIND_START_NAMED(i == 0 ? "a\nb \"\xc3\xa9\"" : "print"); NOPS(2000); TALLYGRIND_STOP();
    }
    TALLYGRIND_START(); NOPS(500); TALLYGRIND_STOP();
    TALLYGRIND_START_NAMED("forks");
    if (fork() == 0) { NOPS(50000); _exit(0); }
    wait(0);
    TALLYGRIND_STOP();)",
                                         "--repeats 2", GENERATE("gcc -std=c99", "clang++ -x c++"));
  CHECK(run.outcome.succeeded());
  CHECK(run.result.benchmarks.size() == 5);
  CHECK(run["parse"].counts->number == 3);
  CHECK(run["print"].counts->number == 2);
  for (const auto& [name, count] :
       {std::pair("parse", 1000), {"print", 2000}, {"a\nb \"\xc3\xa9\"", 2000}, {"app", 500}}) {
    CAPTURE(name);
    CHECK(run.count(name) >= count);
    CHECK(run.count(name) <= count + 25);
  }
  CHECK(run.count("forks") >= 50'000);
  CHECK(run.count("forks") <= 51'000);
}

TEST_CASE("a region whose markers do not pair up fails alone") {
  const SuiteOutcome run = count_regions(R"(
    TALLYGRIND_START_NAMED("outer"); TALLYGRIND_START_NAMED("inner"); NOPS(1); TALLYGRIND_STOP();
    TALLYGRIND_START_NAMED("fine"); NOPS(1000); TALLYGRIND_STOP();
    TALLYGRIND_START_NAMED("twice"); NOPS(1); TALLYGRIND_STOP(); TALLYGRIND_STOP();
    TALLYGRIND_START_NAMED("open"); NOPS(1);)",
                                         "--name app");
  CHECK(run.outcome.exit_status == 1);
  CHECK(run.count("app/fine") >= 1000);
  CHECK_THAT(run["app/outer"].reason, has("do not nest"));
  CHECK_THAT(run["app/inner"].reason, has("do not nest"));
  CHECK_THAT(run["app/twice"].reason, has("called again"));
  CHECK_THAT(run["app/open"].reason, has("ended within"));
}

TEST_CASE("a region without a name does not silently end the one around it") {
  const std::string inner =
      "TALLYGRIND_START(); NOPS(9); TALLYGRIND_STOP(); NOPS(1000); TALLYGRIND_STOP();";
  CHECK_THAT(count_regions("TALLYGRIND_START_NAMED(\"outer\");" + inner)["outer"].reason,
             has("do not nest"));
  CHECK_FALSE(count_regions("TALLYGRIND_START();" + inner)["app"].counts->complete);
}

TEST_CASE("a region must be entered equally often in each repeat") {
  const SuiteOutcome run = count_regions(R"(
    FILE* const runs = fopen("runs", "a");
    fputc('x', runs);
    for (long i = ftell(runs); i > 0; --i) { TALLYGRIND_START_NAMED("r"); NOPS(9); TALLYGRIND_STOP(); })",
                                         "--repeats 2", "gcc -include stdio.h");
  CHECK_THAT(run["r"].reason, has("fixed number of iterations"));
}

}  // namespace
}  // namespace tallygrind::test
