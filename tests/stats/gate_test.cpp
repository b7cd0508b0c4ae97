#include "stats/gate/project.hpp"
#include "stats/gate/rules.hpp"
#include "stats/text/strings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/results.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

GateConfig config(const std::string& text) { return detail::parse_project(text, "t.toml").gate; }

bool passes(Cost before, Cost after, const std::string& toml = "", const std::string& name = "b") {
  return check({{costing(name, before)}}, {{costing(name, after)}}, config(toml)).passed();
}

TEST_CASE("limits are relative or absolute and the default is one percent") {
  CHECK(passes(1000, 1010));
  CHECK_FALSE(passes(1000, 1011));
  CHECK_FALSE(passes(0, 1));
  CHECK(passes(1000, 10));
  CHECK(passes(1000, 1000, "limit = 0"));
  CHECK_FALSE(passes(1'000'000'000'000, 1'000'000'000'001, "limit = 0"));
  CHECK(passes(1000, 1007, R"(limit = "0.7%")"));
  CHECK(passes(10, 60, "limit = 50"));
  CHECK_FALSE(passes(1000, 1006, R"(limit = ["1%", 5])"));
  CHECK_FALSE(
      check({{costing("b", 10'000, 10'000)}}, {{costing("b", 10'001, 10'000)}}, config("limit = 0"))
          .passed());
  CHECK_THAT(to_string(check({{costing("b", 1000)}}, {{costing("b", 1020)}})),
             has("FAILED") && has("from 1,000 to 1,020") && has("the limit is 1%") &&
                 has("To blame: f, +20."));
}

TEST_CASE("later benchmark sections override earlier ones") {
  const std::string toml =
      "limit = 0\n[[benchmark]]\nmatch = 'sort/*'\nlimit = 10\n[[benchmark]]\nmatch = "
      "'*/big'\nlimit = 20\n";
  CHECK(passes(100, 120, toml, "sort/big"));
  CHECK_FALSE(passes(100, 121, toml, "sort/big"));
  const Result before{{costing("sort/big", 100), costing("sort/small", 100), costing("find", 100)}};
  const Comparison comparison =
      check(before, {{costing("sort/big", 115), costing("sort/small", 115), costing("find", 101)}},
            config(toml));
  CHECK(comparison.benchmarks[0].passed());
  CHECK_FALSE(comparison.benchmarks[1].passed());
  CHECK_FALSE(comparison.benchmarks[2].passed());
}

TEST_CASE("events and functions are gated only when asked") {
  const Result before{
      {counted("b", "events: Ir D1mr\nfn=ns::hot(int)\n1 100 10\nfn=cold\n1 900 0\n")}};
  const Result after{
      {counted("b", "events: Ir D1mr\nfn=ns::hot(int)\n1 105 20\nfn=cold\n1 895 0\n")}};
  CHECK(check(before, after).passed());
  CHECK_THAT(to_string(check(before, after, config("events = { D1mr = '50%' }"))),
             has("L1 read misses rose from 10 to 20"));
  CHECK_THAT(to_string(check(before, after, config("[functions]\n'ns::hot' = 4"))),
             has("ns::hot(int) rose from 100 to 105"));
  CHECK(check(before, after, config("[functions]\n'ns::*' = 5\ncold = 0")).passed());
  CHECK(check(before, after, {}, {.event = "D1mr"}).passed());
  CHECK_THAT(to_string(check(before, after, config("events = { D1mrr = 0 }"))),
             has("FAILED") && has("Did you mean D1mr?"));
}

TEST_CASE("noise is not gated but its change is shown") {
  const Comparison comparison =
      check({{counted("b", "fn=f\n1 100\nfn=log\n1 10\n")}},
            {{counted("b", "fn=f\n1 100\nfn=log\n1 510\n")}}, config("noise = ['log', 'nope']"));
  CHECK(comparison.passed());
  CHECK_THAT(to_string(comparison), has("All, with noisy symbols") && has("+500"));
  CHECK_THAT(comparison.warnings.at(0), has("nope"));
}

TEST_CASE("nothing passes silently unless it is allowed") {
  struct Case {
    std::optional<Result> before;
    Result after;
    std::string toml;
    std::string allowance;
    std::string message;
  };
  const Benchmark a = costing("a", 10);
  const Benchmark b = costing("b", 10);
  Benchmark unstable = b;
  unstable.counts->varying = {{"wobbly", "", 1, 2}};
  const Benchmark only_time{.info = {.name = "b"}, .time = timed({5})};
  Benchmark looped = costing("a", 100, 100);
  looped.counts->scope = Scope::loop;
  looped.counts->baseline_profile = profile_of("events: Ir\nfn=f\n1 0\n");
  const std::vector<Case> cases{
      {Result{{a}},
       {{counted("a", "fn=g\n1 10\n")}},
       "[functions]\nf = 0",
       "unmatched_pattern",
       "inlined"},
      {Result{{a}}, {{costing("a", 500)}}, "noise = '*'", "nothing_to_compare", "is noise"},
      {Result{{a}}, {{costing("a", 0)}}, "", "nothing_to_compare", "optimised away"},
      {Result{{a}}, {{looped}}, "", "inconclusive", "whole profile"},
      {Result{{a, b}}, {{a, without_figures("b", Status::failed)}}, "", "failed", "the reason"},
      {Result{{a, b}}, {{a}}, "", "missing", "b: It is missing"},
      {Result{{a, b}}, {{a, without_figures("b", Status::skipped)}}, "", "missing", "was skipped"},
      {Result{{a}}, {{a, b}}, "", "added", "b: It has no old figures"},
      {Result{{a, without_figures("b", Status::failed)}},
       {{a, b}},
       "",
       "added",
       "b: It has no old figures"},
      {Result{{b}}, {{unstable}}, "", "unstable", "wobbly"},
      {Result{{unstable}}, {{b}}, "", "unstable", "wobbly"},
      {std::nullopt, {{a}}, "", "missing_baseline", "There is no baseline"},
      {Result{}, {}, "", "nothing_to_compare", "nothing to compare"},
      {Result{{a}}, {{a}}, "limit = 'none'", "nothing_to_compare", "nothing to compare"},
      {Result{{a, only_time}}, {{a, only_time}}, "", "nothing_to_compare", "were not counted"},
      {Result{{a, b}}, {{a, only_time}}, "", "nothing_to_compare", "only time"},
      {Result{{a}}, {{a}}, "time = '5%'", "nothing_to_compare", "not both timed"},
      {Result{{only_time}}, {{only_time}}, "time = '5%'", "inconclusive", "--repeats"},
      {Result{{a}},
       {{a}},
       "[[benchmark]]\nmatch = 'z*'",
       "unmatched_pattern",
       "\"z*\" matches no benchmark"},
      {Result{{a}},
       {{a}},
       "[functions]\nabsent = 0",
       "unmatched_pattern",
       "\"absent\" matches no function"}};
  for (const Case& test : cases) {
    CAPTURE(test.allowance, test.message);
    const Result* const before = test.before ? &*test.before : nullptr;
    const Comparison strict = check(before, test.after, config(test.toml));
    CHECK_FALSE(strict.passed());
    CHECK_FALSE(strict.has_regression());
    CHECK_THAT(to_string(strict), has(test.message) && has("--allow " + test.allowance));
    const Comparison lenient = check(
        before, test.after, config(fmt::format("allow = ['{}']\n{}", test.allowance, test.toml)));
    CHECK(lenient.passed());
    CHECK_THAT(to_string(lenient), has("Allowed:") && has(test.message));
  }
}

TEST_CASE("the report keeps the doubts of the measurement and the verdict of the instructions") {
  Benchmark after = counted("b", "events: Ir Dr\nfn=f\n1 101 5\n");
  after.info.warnings = {"Left out of the count: 1 child process"};
  after.counts->noise = {"log*"};
  const Comparison comparison =
      check({{counted("b", "events: Ir Dr\nfn=f\n1 100 5\n")}}, {{after}}, {}, {.event = "Dr"});
  CHECK(comparison.benchmarks[0].verdict == Verdict::regressed);
  CHECK_THAT(to_string(comparison),
             has("1 child process") && has("different noise") && has("log*"));
}

TEST_CASE("a wrong configuration is refused with its line") {
  CHECK_THROWS_WITH(config("\nlimt = 1"), has("t.toml:2") && has("Did you mean limit?"));
  CHECK_THROWS_WITH(config("[[benchmark]]\nmatch = 'a'\nnoize = []"),
                    has("t.toml:3") && has("noise"));
  CHECK_THROWS_WITH(config("[[benchmark]]\nlimit = 1"), has("needs match"));
  CHECK_THROWS_WITH(config("[benchmark]\nmatch = 'a'"), has("two brackets"));
  CHECK_THROWS_WITH(config("limit = 2%"), has("needs quotes"));
  CHECK_THROWS_WITH(config("allow = ['regression']"), has("is not one of"));
  for (const char* limit : {"-1", "nan", "inf", "'2,5%'", "true", "[]", "['1%', '2%']", "''"}) {
    CHECK_THROWS_WITH(config(std::string("limit = ") + limit), has("t.toml:1"));
  }
  CHECK_THROWS_WITH(config("a = " + std::string(100'000, '[')), has("nested"));
  CHECK_THROWS_WITH(config(detail::replace_all(std::string(100'000, 'a'), "a", "a.") + "a = 1"),
                    has("too deeply"));
}

TEST_CASE("a configuration reads the same with a byte order mark and CRLF") {
  const Sandbox sandbox;
  const std::string text = "limit = '2%' # why\n[[benchmark]]\nmatch = 'a*'\nnoise = ['x']\n";
  CHECK(GateConfig::load(sandbox.write(
            "t.toml", "\xEF\xBB\xBF" + detail::replace_all(text, "\n", "\r\n"))) == config(text));
  CHECK_THROWS_WITH(GateConfig::load(sandbox.write("big.toml", std::string(2'000'000, '\n'))),
                    has("1 MiB"));
}

TEST_CASE("a lax limit on the first event does not lift the limit on instructions") {
  const Result before{{costing("b", 100)}};
  const Result after{{costing("b", 110)}};
  const GateConfig config{
      {{.events = {{"Ir", Limit{.percent = 50}}}}, {.limit = Limit{.absolute = 0}}}};
  CHECK(check(before, after, config).has_regression());
}

}  // namespace
}  // namespace tallygrind::test
