#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/results.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

/// Builds a library of twenty functions in `folder`, and counts it into `folder`.json.
void build_and_count(const Sandbox& sandbox, const std::string& folder, int extra,
                     const std::string& number = "100") {
  std::string source;
  std::string calls;
  for (int i = 0; i < 20; ++i) {
    source += fmt::format("__attribute__((noinline)) void step{}() {{\n{}\n{}\n}}\n", i,
                          nops(50 + i), i == 12 ? nops(extra) : "");
    calls += fmt::format("step{}();", i);
  }
  const std::string file =
      sandbox.write(folder + "/src/x.cpp", source + "void work() {" + calls + "}");
  sandbox.must_run({"g++", "-O2", "-g", "-shared", "-fPIC", file, "-o", folder + "/libx.so"});
  sandbox.must_run({"tallygrind", "count", "work();", "--global-setup", "void work();", "--ldflags",
                    "-L'" + sandbox.path(folder).string() + "' -lx", "-n", number, "-o",
                    folder + ".json", "--keep-profile", folder + ".out"});
}

std::vector<std::pair<std::string, double>> rows_of(const Sandbox& sandbox,
                                                    const std::string& arguments) {
  const detail::JsonValue json = parse_json(
      sandbox.must_run(detail::split_words("tallygrind diff --format json " + arguments)));
  std::vector<std::pair<std::string, double>> rows;
  for (const detail::JsonValue& row : json.at("benchmarks").items().at(0).at("functions").items()) {
    rows.emplace_back(row.at("name").text(), row.at("delta").number());
  }
  return rows;
}

TEST_CASE("seven more instructions in one function of twenty are found and gated") {
  using Rows = std::vector<std::pair<std::string, double>>;
  const Sandbox sandbox;
  build_and_count(sandbox, "old", 0);
  build_and_count(sandbox, "the same elsewhere", 0);
  build_and_count(sandbox, "new", 7);
  build_and_count(sandbox, "longer", 7, "333");

  CHECK(rows_of(sandbox, "old.json new.json") == Rows{{"step12()", 7}});
  CHECK(rows_of(sandbox, "old.json longer.json") == Rows{{"step12()", 7}});
  CHECK(rows_of(sandbox, "old.json new.json --by line") == Rows{{"src/x.cpp:51", 7}});
  CHECK(rows_of(sandbox, "old.json new.json --by object") == Rows{{"libx.so", 7}});
  CHECK(rows_of(sandbox, "old.out new.out") == Rows{{"step12()", 700}});
  CHECK(rows_of(sandbox, "old.json 'the same elsewhere.json'").empty());
  CHECK_THAT(sandbox.must_run({"tallygrind", "diff", "old.json", "new.json"}),
             has("(statement) -> work() -> step12()") && !has("differ in"));

  const auto gate = sandbox.tallygrind({"check", "old.json", "new.json", "--limit", "0"});
  CHECK(gate.exit_status == 3);
  CHECK_THAT(gate.output, has("Likely cause: src/x.cpp:51 costs +7 ("));
  CHECK(sandbox.tallygrind({"check", "old.json", "the same elsewhere.json", "--limit", "0"})
            .exit_status == 0);
  CHECK(sandbox.tallygrind({"check", "old.json", "new.json"}).exit_status == 0);

  const std::string baseline =
      sandbox.must_run({"tallygrind", "show", "old.json", "--format", "baseline"});
  CHECK(sandbox.must_run(
            {"tallygrind", "show", "the same elsewhere.json", "--format", "baseline"}) == baseline);
  CHECK_THAT(baseline, !has("/"));
}

TEST_CASE("a result and a profile and annotate text compare in any mix") {
  const Sandbox sandbox;
  for (const int size : {10, 17}) {
    const std::string name = fmt::format("v{}", size);
    sandbox.write("app.c", "void f(void) {" + nops(size) + "}\nint main(void) { f(); return 0; }");
    sandbox.must_run({"gcc", "-g", "app.c", "-o", name});
    sandbox.must_run(
        {"valgrind", "--tool=callgrind", "--callgrind-out-file=" + name + ".out", "./" + name});
    sandbox.write(name + ".txt",
                  sandbox.must_run({"callgrind_annotate", "--threshold=100", name + ".out"}));
    sandbox.must_run({"tallygrind", "show", name + ".out", "-o", name + ".json"});
  }
  for (const char* before : {"out", "txt", "json"}) {
    for (const char* after : {"out", "txt", "json"}) {
      CAPTURE(before, after);
      CHECK(rows_of(sandbox, fmt::format("v10.{} v17.{}", before, after)) ==
            std::vector<std::pair<std::string, double>>{{"f", 7}});
    }
  }
}

TEST_CASE("real inlining is recognised") {
  const Sandbox sandbox;
  for (const std::string attribute : {"noinline", "always_inline"}) {
    const std::string source = fmt::format(
        "static inline __attribute__(({})) void helper() {{ {} }}\n__attribute__((noinline)) void "
        "outer() {{ helper(); {} }}\n"
        "__attribute__((noinline)) void other() {{ {} }}",
        attribute, nops(500), nops(1), nops(attribute == "noinline" ? 1 : 8));
    sandbox.must_run(
        {"tallygrind", "count", "outer(); other();", "--global-setup", source, "-o", attribute});
  }
  const auto rows = rows_of(sandbox, "noinline always_inline");
  REQUIRE(rows.size() == 2);
  CHECK(rows[0] == std::pair<std::string, double>{"other()", 7});
  CHECK(rows[1].first == "outer()");
}

TEST_CASE("an added sleep is visible without timing") {
  const Sandbox sandbox;
  sandbox.must_run({"tallygrind", "count", nops(20'000), "-n", "10", "-o", "old.json"});
  sandbox.must_run({"tallygrind", "count", nops(20'000) + "usleep(100);", "--global-setup",
                    "#include <unistd.h>", "-n", "10", "-o", "new.json"});
  CHECK_THAT(sandbox.must_run({"tallygrind", "check", "old.json", "new.json", "--details"}),
             has("System calls") && has("asleep"));
  CHECK(
      sandbox.tallygrind({"check", "old.json", "new.json", "--limit", "sysCount=0"}).exit_status ==
      3);
}

TEST_CASE("the gate reads its configuration and flags override it") {
  const Sandbox sandbox;
  save({{costing("b", 100)}}, sandbox.path("old.json"));
  save({{costing("b", 110)}}, sandbox.path("new.json"));
  const auto status = [&](const std::string& options) {
    return sandbox.tallygrind(detail::split_words("check old.json new.json " + options))
        .exit_status;
  };
  CHECK(status("") == 3);
  sandbox.write("tallygrind.toml", "[[benchmark]]\nmatch = 'b'\nlimit = '10%'");
  CHECK(status("") == 0);
  CHECK(status("--limit 9") == 3);
  CHECK(status("--function-limit f=9") == 3);
  CHECK(status("--config absent.toml") == 1);
  CHECK(status("--limit much") == 2);
  CHECK(status("-o ./old.json") == 2);
  CHECK(status("--limit 0 --export junit=r.xml --export markdown=r.md -o r.json") == 3);
  CHECK_THAT(sandbox.read("r.xml") + sandbox.read("r.md") + sandbox.read("r.json"),
             has("<failure") && has("### Gate FAILED") && has("\"passed\": false"));
  CHECK_THAT(
      sandbox.tallygrind({"check", "old.json", "new.json", "--limit", "0", "--format", "csv"}).log,
      has("gate failed: b:"));
  sandbox.write("tallygrind.toml", "limt = 0");
  CHECK(status("") == 1);
}

TEST_CASE("accepting makes the baseline and refuses to lose anything") {
  const Sandbox sandbox;
  save({{costing("b", 100)}}, sandbox.path("new.json"));
  CHECK(sandbox.tallygrind({"check", "base.json", "new.json"}).exit_status == 1);
  sandbox.must_run({"tallygrind", "check", "base.json", "new.json", "--accept"});
  CHECK(sandbox.tallygrind({"check", "base.json", "new.json", "--limit", "0"}).exit_status == 0);
  save({{costing("b", 200)}}, sandbox.path("new.json"));
  CHECK_THAT(sandbox.must_run({"tallygrind", "check", "base.json", "new.json", "--accept"}),
             has("+100"));
  CHECK(sandbox.tallygrind({"check", "base.json", "new.json", "--limit", "0"}).exit_status == 0);

  const std::string kept = sandbox.read("base.json");
  save({{costing("b", 1), without_figures("c", Status::failed)}}, sandbox.path("broken.json"));
  CHECK(sandbox.tallygrind({"check", "base.json", "broken.json", "--accept"}).exit_status == 1);
  CHECK(sandbox.read("base.json") == kept);
  sandbox.write("raw.out", "events: Ir\nfn=f\n1 1\n");
  CHECK_THAT(sandbox.tallygrind({"check", "raw.out", "new.json", "--accept"}).log,
             has("is a profile"));
}

TEST_CASE("merge joins separate timing runs") {
  const Sandbox sandbox;
  for (const char* file : {"1", "2"}) {
    sandbox.must_run(
        {"tallygrind", "time", nops(100), "--min-run-time", "0.01", "--repeats", "2", "-o", file});
  }
  CHECK(sandbox.measure({"merge", "1", "2"}).time->processes.size() == 4);
  CHECK_THAT(sandbox.tallygrind({"merge", "1", "./1"}).log, has("twice"));
  CHECK_THAT(sandbox.must_run({"tallygrind", "diff", "1", "2"}), has("inconclusive"));
}

}  // namespace
}  // namespace tallygrind::test
