#include "stats/report/side_by_side.hpp"

#include <algorithm>
#include <cmath>
#include <tallygrind/gate.hpp>

#include "stats/counts/growth.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/results.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

Result sweep(const std::string& name, const std::function<double(double)>& cost) {
  Result result;
  for (const int size : {16, 64, 256, 1024}) {
    result.benchmarks.push_back(
        costing(fmt::format("{}/n={}", name, size), std::llround(cost(size))));
    result.benchmarks.back().info.parameters = {{"n", std::to_string(size)}};
  }
  return result;
}

TEST_CASE("a table has ratios to its first column and their geometric mean") {
  const std::vector<detail::LabelledResult> columns{
      {"gcc", {{costing("a", 100), costing("b", 100), costing("c", 7)}}},
      {"clang", {{costing("b", 800), costing("a", 50), without_figures("c", Status::failed)}}}};
  CHECK_THAT(detail::side_by_side(columns, {}),
             has("50 (0.500x)") && has("failed") && has("2.000x") && has("over the 2 benchmarks"));
  CHECK_THAT(detail::side_by_side(columns, {.format = Format::csv}),
             has("name,figure,gcc,clang\na,Ir,100,50\n"));
  CHECK(parse_json(detail::side_by_side(columns, {.format = Format::json}))
            .at("geometric_mean")
            .at("Ir")
            .numbers()
            .at(1) == Approx(2));
}

TEST_CASE("a sweep gets its best-fitting complexity") {
  const std::vector<double> sizes{8, 64, 512, 4096, 32768};
  const auto fit = [&](const std::function<double(double)>& cost) {
    std::vector<double> costs(sizes.size());
    std::ranges::transform(sizes, costs.begin(), cost);
    return detail::Growth::fit(sizes, costs).name();
  };
  CHECK(fit([](double n) { return 500 + n / 9999; }) == "O(1)");
  CHECK(fit([](double n) { return 20 + 9 * std::log2(n); }) == "O(log n)");
  CHECK(fit([](double n) { return 900 + 3 * n; }) == "O(n)");
  CHECK(fit([](double n) { return 50 + 7 * n * std::log2(n) + n; }) == "O(n log n)");
  CHECK(fit([](double n) { return n * (n - 1) / 2 + 40; }) == "O(n^2)");
  CHECK(fit([](double n) { return n == 512 ? 5 : 500; }) == "unclear");
}

TEST_CASE("a comparison says when a complexity has changed", "[end-to-end]") {
  const Result linear = sweep("f", [](double n) { return 30 + 5 * n; });
  const Result square = sweep("f", [](double n) { return 30 + n * n; });
  CHECK_THAT(report(linear), has("O(n) "));
  CHECK_THAT(to_string(diff(linear, square)),
             has("complexity of f in n changed from O(n) to O(n^2)"));
  CHECK_THAT(to_string(diff(linear, sweep("f", [](double n) { return 900 + 9 * n; }))),
             !has("complexity"));
  if (lacks_browser()) return;
  CHECK_THAT(browse(gate_page(linear, square),
                    "see('plot', texts('figcaption') + all('.sweep circle').length);"),
             has("plot=f changed; old: O(n), new: O(n^2)8\n"));
}

TEST_CASE("parameters give a matrix of changes and columns of CSV") {
  const Result before = sweep("f", [](double n) { return n; });
  const Comparison comparison = diff(before, sweep("f", [](double n) { return n == 64 ? 80 : n; }));
  CHECK_THAT(report(comparison, {.rows = "n", .columns = "name"}),
             has("64 -> 80 +25.00%") && has("1,024"));
  CHECK_THAT(report(comparison, {.format = Format::csv}),
             has(",delta,n\n") && has(",64,80,16,64\n"));
  CHECK_THAT(report(before, {.format = Format::csv}),
             has("launch_overhead_ns,n\n") && has(",,256\n"));
}

TEST_CASE("renamed benchmarks are paired by hand", "[end-to-end]") {
  Sandbox sandbox;
  save(sweep("old", [](double n) { return n; }), sandbox.path("old.json"));
  save(sweep("new", [](double n) { return n; }), sandbox.path("new.json"));
  const auto gate = [&](const std::string& option) {
    return sandbox.tallygrind({"check", "old.json", "new.json", option});
  };
  CHECK_THAT(gate("--top=1").output, has("--rename OLD=NEW"));
  CHECK_THAT(gate("--rename=old=new").output, has("Gate passed: 4 unchanged"));
  CHECK_THAT(gate("--rename=old/n=16=new/n=64").output, has("from 16 to 64"));
  CHECK(gate("--rename=typo=new").exit_status == 2);
  sandbox.write("tallygrind.toml", "renamed = { old = 'new' }");
  CHECK(gate("--top=1").succeeded());
  CHECK(sandbox.tallygrind({"check", "old.json", "old.json"}).succeeded());
  sandbox.write("below/empty", "");
  sandbox.folder = "below";
  CHECK_THAT(sandbox.tallygrind({"check", "../old.json", "../old.json"}).log,
             has("tallygrind.toml is not used"));
}

TEST_CASE("a verdict neither contradicts itself nor its figures") {
  CHECK_THAT(to_string(check({{costing("a", 1000)}}, {{costing("a", 1005)}})),
             has("Gate passed: 1 rose within the limit.") && !has("regressed"));
  const auto with_times = [](const std::vector<double>& medians) {
    return Result{{Benchmark{{"a"}}.add(timed(medians))}};
  };
  CHECK_THAT(
      to_string(diff(with_times({50, 60, 100, 101, 102}), with_times({103, 104, 110, 200, 300}))),
      has("100 ns  110 ns") && has("+10.00%\n") && has("each old process against each new"));
}

}  // namespace
}  // namespace tallygrind::test
