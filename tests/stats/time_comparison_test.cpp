#include <cmath>
#include <random>
#include <tallygrind/gate.hpp>

#include "stats/time/rank_test.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/results.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

using detail::compare_times;

Result only_timed(const std::vector<double>& medians) {
  return {{{.info = {.name = "b"}, .time = timed(medians)}}};
}

TEST_CASE("overlapping processes show no detectable change") {
  const Comparison comparison =
      diff(only_timed({874280, 853300, 944960, 824830, 882590, 965520, 935270, 852490}),
           only_timed({846230, 866560, 881750, 931290, 885310, 853890, 891490, 876650}));
  const TimeChange& time = *comparison.benchmarks[0].time;
  CHECK(comparison.benchmarks[0].verdict == Verdict::unchanged);
  CHECK(time.low < 0);
  CHECK(time.high > 0);
  CHECK(time.p_value > 0.8);
  CHECK_THAT(to_string(comparison), has("no detectable change"));
}

TEST_CASE("more instructions in less time is reported as a disagreement") {
  Result slow{{costing("b", 18'350'016, 10'000)}};
  Result fast{{costing("b", 18'420'016, 10'000)}};
  slow.benchmarks[0].add(timed({358.28, 352.08, 369.64, 355.79}));
  fast.benchmarks[0].add(timed({293.38, 298.61, 304.55, 300.98}));
  const Comparison comparison = check(slow, fast);
  const BenchmarkDiff& benchmark = comparison.benchmarks[0];
  CHECK(benchmark.events[0].denoised.delta == 7);
  CHECK(benchmark.time->verdict == Verdict::improved);
  CHECK(std::lround(benchmark.time->estimate * 100) == -16);
  CHECK(std::abs(benchmark.time->p_value - 2.0 / 70) < 1e-12);  // Two of the 70 ways to interleave.
  CHECK_THAT(to_string(comparison), has("+0.38%") && has("faster") && has("disagree"));
  CHECK(comparison.passed());
  CHECK(check(fast, slow).passed());
  CHECK(check(fast, slow, {{{.time = Limit{.percent = 10}}}}).has_regression());
  CHECK(check(fast, slow, {{{.time = Limit{.percent = 25}}}}).passed());
}

TEST_CASE("too few processes are inconclusive however many samples they have") {
  CHECK(compare_times(timed({1, 2, 3}), timed({100, 200, 300})).verdict == Verdict::inconclusive);
  const Measurement fast{.processes = {{1, std::vector<double>(1000, 10)}}};
  const Measurement slow{.processes = {{1, std::vector<double>(1000, 20)}}};
  CHECK(compare_times(fast, slow).verdict == Verdict::inconclusive);
  CHECK(compare_times(timed({5, 5, 5, 5}), timed({5, 5, 5, 5})).verdict == Verdict::unchanged);
}

TEST_CASE("the interval holds the true change about 95 times in 100") {
  const std::size_t processes = GENERATE(4U, 10U, 40U);
  std::mt19937 random(static_cast<unsigned>(processes));
  std::lognormal_distribution<double> noise(5, 0.1);
  int held = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::vector<double> before;
    std::vector<double> after;
    for (std::size_t i = 0; i < processes; ++i) {
      before.push_back(noise(random));
      after.push_back(1.05 * noise(random));
    }
    const TimeChange change = compare_times(timed(before), timed(after));
    held += change.low <= 0.05 && 0.05 <= change.high ? 1 : 0;
    REQUIRE((change.verdict == Verdict::unchanged) == (change.low <= 0 && 0 <= change.high));
  }
  CHECK(held >= 930);
  CHECK(held <= 990);
}

TEST_CASE("merging keeps runs apart and refuses what is not a repeat") {
  CHECK(merge({only_timed({1, 2}), only_timed({3})}).benchmarks.at(0).time->process_medians_ns() ==
        std::vector<double>{1, 2, 3});
  CHECK_THROWS_WITH(merge({only_timed({1}), only_timed({1})}), has("twice"));
  Result other = only_timed({2});
  other.benchmarks[0].info.threads = 4;
  CHECK_THROWS_WITH(merge({only_timed({1}), other}), has("differ in threads"));

  const Result one{{costing("b", 10)}};
  CHECK(merge({one, {{costing("c", 1)}}, one}).benchmarks.size() == 2);
  CHECK(merge({one, one}).benchmarks[0].counts->stable());
  const Result unstable = merge({one, {{costing("b", 11)}}});
  CHECK_FALSE(unstable.benchmarks[0].counts->stable());
  CHECK_FALSE(merge({unstable, one}).benchmarks[0].counts->stable());
  CHECK(merge({one, {{without_figures("b", Status::failed)}}}).benchmarks[0].status ==
        Status::failed);
}

}  // namespace
}  // namespace tallygrind::test
