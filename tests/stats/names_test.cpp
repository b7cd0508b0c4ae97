#include "stats/result/names.hpp"

#include "stats/gate/accepting.hpp"
#include "stats/gate/project.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/results.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

Result all_costing(const std::vector<std::string>& names, Cost cost) {
  Result result;
  for (const std::string& name : names) result.benchmarks.push_back(costing(name, cost));
  return result;
}

GateConfig config_of(const std::string& toml) { return detail::parse_project(toml, "t.toml").gate; }

/// As if each of `texts` stood in the newest commit.
Comparison with_acceptances(Comparison comparison, const std::vector<std::string>& texts) {
  std::vector<detail::Acceptance> acceptances;
  acceptances.reserve(texts.size());
  for (const std::string& text : texts) acceptances.emplace_back(Comparison::Commit(), text);
  const detail::AcceptedCost same{Comparison()};
  detail::accept(comparison, acceptances, {}, {},
                 [&](const detail::Acceptance&) -> const detail::AcceptedCost& { return same; });
  return comparison;
}

TEST_CASE("filters, sections, acceptances and renamings match a name alike") {
  const auto [pattern, name, matches] =
      GENERATE(table<std::string, std::string, bool>({{"parse", "parse", true},
                                                      {"parse", "parse/n=8", true},
                                                      {"parse", "parse[8]", true},
                                                      {"p*e", "parse/n=8/threads:2", true},
                                                      {"parse/n=?", "parse/n=8/threads:2", true},
                                                      {"parse", "parser", false},
                                                      {"parse", "a/parse", false},
                                                      {"parse/n=8", "parse/n=80", false}}));
  CAPTURE(pattern, name);
  CHECK(detail::covers(pattern, name) == matches);
  const Result before = all_costing({name}, 100);
  const Result after = all_costing({name}, 200);
  CHECK(check(before, after, {{{.match = pattern, .limit = Limit{100}}}}).passed() == matches);
  CHECK(with_acceptances(check(before, after), {pattern}).passed() == matches);
  const std::string rest = name.substr(detail::part_named(pattern, name).value_or(name).size());
  CHECK(check(before, all_costing({"new" + rest}, 100), {.renamed = {{pattern, "new"}}}).passed() ==
        matches);
}

TEST_CASE("a section that worked on whole names reaches no further than it did") {
  const std::string section = "[[benchmark]]\nmatch = 'parse'\nlimit = 'none'\n";
  const auto regresses = [](const std::vector<std::string>& names, const std::string& toml) {
    return check(all_costing(names, 100), all_costing(names, 200), config_of(toml))
        .has_regression();
  };
  CHECK_FALSE(regresses({"parse/8"}, section));
  CHECK(regresses({"parse", "parse/8"}, section));
  CHECK(regresses({"parse/8"}, "allow = ['unmatched_pattern']\n" + section));
}

TEST_CASE("a star in a renamed C++ name stands for no other benchmark") {
  const Comparison comparison =
      check(all_costing({"f<char*>", "f<char16_t>"}, 100), all_costing({"g", "f<char16_t>"}, 100),
            config_of("renamed = { 'f<char*>' = 'g' }"));
  CHECK(comparison.passed());
  CHECK(comparison.benchmarks.size() == 2);
}

TEST_CASE("the library's gate follows the renamings of its configuration") {
  CHECK(check(all_costing({"a/1"}, 100), all_costing({"c/1"}, 200),
              config_of("renamed = { a = 'b', b = 'c' }\nallow = ['added', 'missing']"))
            .has_regression());
}

TEST_CASE("a bound holds for the names before it, and for its own event alone") {
  const Comparison gated = check(all_costing({"a", "b"}, 100), all_costing({"a", "b"}, 112));
  const auto [text, passes] = GENERATE(table<std::string, bool>({{"a, b +12%", true},
                                                                 {"a +12%, b +12", true},
                                                                 {"a, b", true},
                                                                 {"a, b +11.9%", false},
                                                                 {"a +12%, b +11", false},
                                                                 {"* Allocs=+50%", false},
                                                                 {"* 12%", false}}));
  CAPTURE(text);
  CHECK(with_acceptances(gated, {text}).passed() == passes);
  CHECK_FALSE(with_acceptances(check(all_costing({"a", "b"}, 1), all_costing({"a"}, 1)), {"b +5%"})
                  .passed());
}

TEST_CASE("the line to paste accepts whatever the name and the broken limit") {
  const std::string name =
      GENERATE("a", "f<int, char>", "adds +1", "x\ny", " padded ", "n=+5", "f<char*>/8");
  const auto measured = [&](const std::string& costs) {
    Benchmark benchmark{.info = {.name = name}};
    benchmark.counts = {.profile = profile_of("events: Ir Dr\n" + costs)};
    return Result{{benchmark}};
  };
  const Comparison gated =
      check(measured("fn=f\n1 300 0\nfn=g\n1 900 0\n"), measured("fn=f\n1 700 3\nfn=g\n1 600 0\n"),
            config_of("events = { Dr = 0 }\nfunctions = { f = 0 }"));
  const std::string line = with_acceptances(gated, {}).benchmarks.at(0).acceptance;
  CAPTURE(line);
  CHECK(line.ends_with(" +34% Dr=+3"));
  const std::string text = line.substr(line.find(' ') + 1);
  CHECK(with_acceptances(gated, {text}).passed());
  CHECK_FALSE(with_acceptances(gated, {text.substr(0, text.rfind(' '))}).passed());
}

}  // namespace
}  // namespace tallygrind::test
