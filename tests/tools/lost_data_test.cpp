#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/results.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

TEST_CASE("no command writes over an input or over another output") {
  const Sandbox sandbox;
  sandbox.write_script("in", "exit 0");
  std::filesystem::create_symlink("in", sandbox.path("link"));
  const std::string original = sandbox.read("in");
  for (const char* command :
       {"count --file in -o in", "count ; --ldflags in --export csv=./in",
        "count --load in --symbol f --keep-profile link", "time --file in -o link",
        "exec --stdin in -o in -- cat", "exec -o in -- sort --file=in", "exec -o in -- ./in",
        "run ./in -o in", "merge in other -o in", "show in -o in", "sass in -o in",
        "diff a in -o in", "check a b --config in -o in", "revs a b -o in -- count --file in",
        "count ; -o new --export html=./new", "exec -o new --keep-profile new -- true"}) {
    const detail::Outcome outcome = sandbox.tallygrind(detail::split_words(command));
    CAPTURE(command);
    CHECK(outcome.exit_status == 2);
    CHECK_THAT(outcome.log, has("Name another file"));
    CHECK(sandbox.read("in") == original);
  }
  CHECK(sandbox.tallygrind({"count", ";", "-o", "/dev/null", "--export", "csv=/dev/null"})
            .succeeded());
}

TEST_CASE("accepting refuses to drop figures or to take incomplete ones") {
  const Sandbox sandbox;
  const Benchmark with_misses = counted("b", "events: Ir D1mr\nfn=f\n1 20 2\n");
  Benchmark part = with_misses;
  part.counts->complete = false;
  const std::vector<std::pair<Benchmark, std::string>> losses{
      {{.info = {.name = "b"}, .time = timed({5})}, "lose its counts,"},
      {costing("b", 20), "lose its counts of D1mr"},
      {part, "incomplete"}};
  save({{with_misses}}, sandbox.path("baseline.json"));
  const std::string original = sandbox.read("baseline.json");
  for (const auto& [benchmark, message] : losses) {
    save({{benchmark}}, sandbox.path("new.json"));
    CHECK_THAT(
        sandbox.tallygrind({"check", "baseline.json", "new.json", "--accept", "--limit", "D1mr=0"})
            .log,
        has(message));
    CHECK(sandbox.read("baseline.json") == original);
  }
}

}  // namespace
}  // namespace tallygrind::test
