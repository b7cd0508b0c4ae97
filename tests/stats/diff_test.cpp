#include <cmath>
#include <tallygrind/error.hpp>
#include <tallygrind/report.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/results.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

using Rows = std::vector<std::pair<std::string, double>>;

Comparison compare(const std::string& before, const std::string& after,
                   const DiffOptions& options = {}) {
  return diff({{counted("b", before)}}, {{counted("b", after)}}, options);
}

Rows rows_of(const BenchmarkDiff& diff, double sign = 1) {
  Rows rows;
  for (const DiffRow& row : diff.rows) rows.emplace_back(row.name, sign * row.cost.delta);
  return rows;
}

Rows rows_of(const Comparison& comparison) { return rows_of(comparison.benchmarks.at(0)); }

TEST_CASE("unchanged code cancels across builds") {
  const Comparison comparison = compare(
      "ob=/a/libx.so.1.2\nfl=/a/src/x.cpp\nfn=f(int)\n1 10\nfn=g.isra.0\n1 20\nfn=r()\n1 "
      "5\nfn=r()'2\n1 25\n"
      "ob=/a/libs.so\nfn=0x0000000000001000\n0 3\nfn=0x0000000000002000\n0 "
      "4\nob=/a/app-old\nfn=main\n1 9\n",
      "ob=/b/libx.so.1.3\nfl=/b/src/x.cpp\nfn=f(int) [clone .part.0]\n1 4\nfn=f(int) [clone "
      ".cold]\n1 6\nfn=g.llvm.77\n1 20\nfn=r()\n1 30\n"
      "ob=/b/libs.so\nfn=0x0000000000003000\n0 7\nob=/b/app-new\nfn=main\n1 9\n",
      {.by = GENERATE(Grouping::function, Grouping::file, Grouping::object, Grouping::line)});
  CHECK(rows_of(comparison).empty());
  CHECK(comparison.benchmarks[0].verdict == Verdict::unchanged);
}

TEST_CASE("overloads and instances and objects stay distinct") {
  CHECK(rows_of(compare("fn=f(int)\n1 10\nfn=f(long)\n1 20\nfn=t<1>()\n1 3\n",
                        "fn=f(int)\n1 20\nfn=f(long)\n1 10\nfn=t<2>()\n1 3\n")) ==
        Rows{{"f(int)", 10}, {"f(long)", -10}, {"t<1>()", -3}, {"t<2>()", 3}});
  CHECK(rows_of(compare("ob=a.so\nfn=init\n1 5\nob=b.so\nfn=init\n1 9\n",
                        "ob=a.so\nfn=init\n1 9\nob=b.so\nfn=init\n1 5\n"))
            .size() == 2);
}

TEST_CASE("rows mark what is new or gone and fold to the total") {
  const Comparison comparison = compare(
      "fn=main\n1 1\ncfn=hot\ncalls=2 1\n1 50\nfn=hot\n1 50\nfn=old\n1 30\nfn=x\n1 1\nfn=y\n1 1\n",
      "fn=main\n1 1\ncfn=hot\ncalls=6 1\n1 150\nfn=hot\n1 150\nfn=fresh\n1 20\nfn=x\n1 3\nfn=y\n1 "
      "4\n");
  CHECK(comparison.benchmarks[0].call_path == Words{"main", "hot"});
  CHECK_THAT(report(comparison, {.top = 3}), has("2 -> 6") && has("vanished  old") &&
                                                 has("new       fresh") && has("+5 ") &&
                                                 has("(2 more)") && has("+95"));
}

TEST_CASE("the call path follows the change and not the heaviest caller") {
  const auto profile = [](int rare) {
    return fmt::format(
        "fn=main\n1 1\ncfn=often\ncalls=1 1\n1 901\ncfn=rare\ncalls=1 1\n1 {}\nfn=often\n1 "
        "1\ncfn=leaf\ncalls=9 1\n1 900\n"
        "fn=rare\n1 1\ncfn=leaf\ncalls=1 1\n1 {}\nfn=leaf\n1 {}\n",
        rare + 1, rare, 900 + rare);
  };
  CHECK(compare(profile(10), profile(30)).benchmarks[0].call_path == Words{"main", "rare", "leaf"});
  CHECK(rows_of(compare(profile(10), profile(30), {.inclusive = true})) ==
        Rows{{"leaf", 20}, {"main", 20}, {"rare", 20}});
}

TEST_CASE("different iteration counts compare per iteration") {
  CHECK(diff({{costing("b", 700, 7)}}, {{costing("b", 300, 3)}}).benchmarks[0].verdict ==
        Verdict::unchanged);
  CHECK(rows_of(diff({{costing("b", 700, 7)}}, {{costing("b", 321, 3)}})) == Rows{{"f", 7}});
}

TEST_CASE("a line view leaves out lines that only moved") {
  const std::string before = "ob=libx.so\nfl=/a/src/x.cpp\nfn=f\n3 10\nfn=g\n9 50\n10 1\n";
  const std::string after = "ob=libx.so\nfl=/b/c/src/x.cpp\nfn=f\n3 10\n4 7\nfn=g\n10 50\n11 1\n";
  CHECK(rows_of(compare(before, after, {.by = Grouping::line})) == Rows{{"src/x.cpp:4", 7}});
  CHECK(rows_of(compare(before, after, {.by = Grouping::file})) == Rows{{"src/x.cpp", 7}});
  CHECK(rows_of(compare(before, after, {.by = Grouping::object, .inclusive = true})) ==
        Rows{{"libx.so", 7}});
  CHECK_THROWS_AS(compare(before, after, {.by = Grouping::line, .inclusive = true}), UsageError);
  CHECK_THROWS_WITH(compare(before, after, {.event = "D1mr"}), has("not recorded"));
}

TEST_CASE("inlining is netted so that the real change comes first") {
  const std::string before =
      "fn=caller\n1 10\ncfn=middle\ncalls=1 1\n1 500\nfn=middle\n1 100\ncfn=inner\ncalls=1 1\n1 "
      "400\nfn=inner\n1 400\nfn=real\n1 20\n";
  const std::string after = "fn=caller\n1 506\nfn=real\n1 27\n";
  CHECK(rows_of(compare(before, after)) == Rows{{"real", 7}, {"caller", -4}});
  CHECK_THAT(to_string(compare(before, after)),
             has("net of inlining") && has("caller +496, inner -400, middle -100; net -4"));
  const Result baseline =
      parse_result(report({{counted("b", before)}}, {.format = Format::baseline}));
  CHECK(rows_of(diff(baseline, {{counted("b", after)}})) == Rows{{"real", 7}, {"caller", -4}});
  // A call that was simply removed is not inlining.
  CHECK(rows_of(compare(before, "fn=caller\n1 12\nfn=real\n1 20\n")) ==
        Rows{{"inner", -400}, {"middle", -100}, {"caller", 2}});
}

TEST_CASE("differing conditions follow the verdict but folders are not") {
  Result before{{costing("b", 10)}};
  Result after = before;
  before.benchmarks[0].info.context = {{"compiler", "g++ 12"},
                                       {"flags", "-O2 -I/a/include -L /a /a/libx.a"}};
  after.benchmarks[0].info.context = {{"compiler", "g++ 12"},
                                      {"flags", "-O2 -I/b/include -L /b /b/libx.a"}};
  CHECK(diff(before, after).conditions.empty());
  after.benchmarks[0].info.context = {{"compiler", "g++ 14"},
                                      {"flags", "-O3 -I/b/include /b/libx.a"}};
  const std::string text = to_string(diff(before, after));
  CHECK(text.starts_with("Result: 1 unchanged.\n\n  The sides differ in compiler"));
  CHECK_THAT(text, has(R"("-O2 libx.a" against "-O3 libx.a")"));
}

TEST_CASE("benchmarks pair by name unless alone and unnamed") {
  const Comparison comparison =
      diff({{costing("gone", 1), costing("b", 5), costing("c", 5)}},
           {{costing("b", 4), without_figures("c", Status::failed), costing("fresh", 1)}});
  std::vector<Verdict> verdicts;
  verdicts.reserve(comparison.benchmarks.size());
  for (const BenchmarkDiff& benchmark : comparison.benchmarks) {
    verdicts.push_back(benchmark.verdict);
  }
  CHECK(verdicts ==
        std::vector{Verdict::improved, Verdict::failed, Verdict::added, Verdict::removed});
  Result lone{{costing("x", 1)}};
  CHECK(diff(lone, {{costing("y", 1)}}).benchmarks.size() == 2);
  lone.benchmarks[0].info.named = false;
  CHECK(diff(lone, {{costing("y", 1)}}).benchmarks.size() == 1);
}

void check_properties(const Result& a, const Result& b, const DiffOptions& options) {
  const Comparison forward = diff(a, b, options);
  const Comparison backward = diff(b, a, options);
  const Comparison same = diff(a, a, options);
  for (std::size_t i = 0; i < 3; ++i) {
    REQUIRE(same.benchmarks[i].rows.empty());
    REQUIRE(same.benchmarks[i].verdict == Verdict::unchanged);
    REQUIRE(rows_of(forward.benchmarks[i]) == rows_of(backward.benchmarks[i], -1));
    const double total = forward.benchmarks[i].events.at(0).denoised.delta;
    REQUIRE(total == -backward.benchmarks[i].events.at(0).denoised.delta);
    REQUIRE(std::abs(total - (b.benchmarks[i].counts->per_iteration(options.event) -
                              a.benchmarks[i].counts->per_iteration(options.event))) < 1e-9);
    double sum = 0;
    for (const DiffRow& row : forward.benchmarks[i].rows) sum += row.cost.delta;
    if (!options.inclusive) REQUIRE(std::abs(sum - total) < 1e-9);
  }
}

TEST_CASE("for random results rows sum to the total and diff is antisymmetric") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    const Result a = random_result(seed);
    const Result b = random_result(seed + 1000);
    for (const Grouping by :
         {Grouping::function, Grouping::file, Grouping::object, Grouping::line}) {
      CAPTURE(seed, by);
      check_properties(a, b, {.by = by, .event = seed % 4 == 0 ? "Dr" : ""});
      if (by != Grouping::line) check_properties(a, b, {.by = by, .inclusive = true});
    }
  }
}

TEST_CASE("for random results saving changes nothing and a baseline changes no count") {
  const Sandbox sandbox;
  for (unsigned seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    Result result = random_result(seed);
    save(result, sandbox.path("r.json"));
    REQUIRE(load(sandbox.path("r.json")) == result);
    const std::string baseline = report(result, {.format = Format::baseline});
    for (const bool inclusive : {false, true}) {
      for (const BenchmarkDiff& benchmark :
           diff(parse_result(baseline), result, {.inclusive = inclusive}).benchmarks) {
        REQUIRE(rows_of(benchmark).empty());
      }
    }
    REQUIRE(report(parse_result(baseline), {.format = Format::baseline}) == baseline);
    std::swap(result.benchmarks[0], result.benchmarks[2]);
    REQUIRE(report(result, {.format = Format::baseline}) == baseline);
    REQUIRE_THAT(baseline, !has("/build"));
  }
}

TEST_CASE("a library's version in its names cancels unless one side has two") {
  const auto rows = [](const std::string& before, const std::string& after) {
    return diff({{counted("b", before)}}, {{counted("b", after)}}).benchmarks.at(0).rows;
  };
  const std::string old_fmt = "fn=fmt::v9::write(fmt::v9::specs)\n1 10\nfn=api::v1::get()\n1 5\n";
  const std::vector<DiffRow> upgraded =
      rows(old_fmt, "fn=fmt::v12::write(fmt::v12::specs)\n1 13\nfn=api::v1::get()\n1 5\n");
  REQUIRE(upgraded.size() == 1);
  CHECK(upgraded[0].name == "fmt::v12::write(fmt::v12::specs)");
  CHECK(upgraded[0].cost.delta == 3);
  CHECK(rows(old_fmt, old_fmt + "fn=api::v2::get()\n1 7\n").at(0).presence ==
        DiffRow::Presence::added);
}

}  // namespace
}  // namespace tallygrind::test
