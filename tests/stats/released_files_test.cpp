#include <tallygrind/gate.hpp>
#include <tallygrind/report.hpp>

#include "stats/io/files.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/locations.hpp"
#include "tests/support/suites.hpp"

// The files in released/ were written by release 0.1, and must never be made anew.
namespace tallygrind::test {
namespace {

std::filesystem::path released(const std::string& name) {
  return source_folder() / "tests/stats/released" / name;
}

TEST_CASE("the files of the first release open with the figures that they state") {
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(released(""))) {
    if (entry.path().extension() != ".json") continue;
    CAPTURE(entry.path());
    ++files;
    const Result result = load(entry.path());
    const detail::JsonValue json = parse_json(detail::read_if_present(entry.path()));
    const std::vector<detail::JsonValue>& stated = json.at("benchmarks").items();
    REQUIRE(stated.size() == result.benchmarks.size());
    for (std::size_t i = 0; i < stated.size(); ++i) {
      const Benchmark& benchmark = result.benchmarks[i];
      CHECK(benchmark.info.warnings == stated[i].at("warnings").texts());
      if (const detail::JsonValue* counts = stated[i].find("counts")) {
        CHECK(benchmark.counts->per_iteration() == counts->at("per_iteration").number());
        CHECK(static_cast<double>(benchmark.counts->denoised()) == counts->at("denoised").number());
      }
      if (const detail::JsonValue* time = stated[i].find("time")) {
        CHECK(benchmark.time->median_ns() == time->at("median_ns").number());
      }
    }
    CHECK(parse_result(report(result, {.format = Format::json})) == result);
  }
  CHECK(files == 18);
}

TEST_CASE("those files get their scope and pass against their own baselines") {
  const std::map<std::string, Scope> scopes{{"snippet", Scope::loop},
                                            {"google-benchmark", Scope::loop},
                                            {"regions", Scope::regions},
                                            {"whole", Scope::whole_command},
                                            {"profile", Scope::foreign_profile},
                                            {"sass", Scope::device_code}};
  for (const auto& [kind, scope] : scopes) {
    CAPTURE(kind);
    const Result baseline = load(released(kind + ".baseline.json"));
    const Result result = load(released(kind + ".json"));
    CHECK(baseline.benchmarks.back().counts->scope == scope);
    CHECK(result.benchmarks.back().counts->scope == scope);
    CHECK(check(baseline, result, {{{.limit = Limit{.absolute = 0}}}}).passed());
  }
  CHECK(load(released("sass.json")).benchmarks[0].counts->describe("WidestLoad").is_better_higher);
  CHECK(merge({load(released("shard-1.json")), load(released("shard-2.json"))}).benchmarks.size() ==
        3);
  CHECK_FALSE(load(released("children.json")).benchmarks[0].counts->complete);
}

TEST_CASE("new counts meet the baselines of the first release", "[end-to-end]") {
  const Sandbox sandbox;
  sandbox.measure({"count", nops(3), "--name", "nops", "--cache-sim", "-o", "new.json"});
  CHECK_THAT(sandbox.must_run({"tallygrind", "check", released("snippet.baseline.json"), "new.json",
                               "--limit", "0"}),
             has("1 unchanged") && !has("counting method"));
  sandbox.measure({"exec", "-o", "true.json", "--", "true"});
  CHECK_THAT(sandbox.must_run({"tallygrind", "diff", released("whole.baseline.json"), "true.json"}),
             has("counting method: \"1\" against \"2\""));
}

}  // namespace
}  // namespace tallygrind::test
