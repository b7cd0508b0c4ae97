#include "stats/report/flame.hpp"

#include <cmath>
#include <tallygrind/error.hpp>
#include <tallygrind/report.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/results.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

std::string folded(const Benchmark& benchmark) {
  return report(Result{{benchmark}}, {.format = Format::folded});
}

TEST_CASE("folded stacks share a function among its callers and draw recursion once") {
  CHECK(folded(counted("b",
                       "fn=main\n1 1\ncfn=a;x\ncalls=1 1\n1 32\ncfn=b\ncalls=1 1\n1 13\n"
                       "fn=a;x\n1 2\ncfn=leaf\ncalls=3 1\n1 30\n"
                       "fn=b\n1 3\ncfn=leaf\ncalls=1 1\n1 10\n"
                       "fn=leaf\n1 20\ncfn=leaf'2\ncalls=1 1\n1 20\nfn=leaf'2\n1 20\n")) ==
        "main 1\nmain;a:x 2\nmain;a:x;leaf 30\nmain;b 3\nmain;b;leaf 10\n");
  CHECK_THROWS_WITH(folded(Benchmark().add(timed({1}))), has("made of counts"));
}

TEST_CASE("folded stacks of a comparison have both sides at the new number of iterations") {
  const Result before{{costing("a", 30, 10), costing("b", 5)}};
  const Result after{{costing("a", 400, 100), costing("b", 5)}};
  CHECK(report(diff(before, after), before, after, {.format = Format::folded}) ==
        "a;f 300 400\nb;f 5 5\n");
  CHECK_THROWS_AS(report(diff(before, after), {.format = Format::folded}), UsageError);
}

TEST_CASE("the frames of any call graph add up to its total") {
  for (unsigned seed = 0; seed < 200; ++seed) {
    const Result before = random_result(seed);
    const Result after = random_result(seed + 1000);
    const detail::Sides sides{&*before.benchmarks[0].counts, &*after.benchmarks[0].counts};
    detail::BothSides<double> sums{};
    for (const detail::Frame& frame :
         detail::flame_frames(detail::tally(sides, {}), seed % 2 == 0 ? 0.1 : 1e-4)) {
      for (const std::size_t side : {0U, 1U}) sums[side] += frame.self[side];
    }
    CAPTURE(seed);
    for (const std::size_t side : {0U, 1U}) {
      CHECK(std::llround(sums[side]) == sides[side]->denoised() - sides[side]->denoised_baseline());
    }
  }
}

TEST_CASE("a very long chain of calls is folded without running out of stack") {
  std::string chain;
  for (int i = 0; i < 50'000; ++i) {
    chain += fmt::format("fn=f{}\n1 1\ncfn=f{}\ncalls=1 1\n1 {}\n", i, i + 1, 50'000 - i);
  }
  CHECK_THAT(folded(counted("b", chain + "fn=f50000\n1 1\n")), has("f299;(smaller calls) 49701\n"));
}

TEST_CASE("a result shows no change in any frame against its own baseline") {
  for (unsigned seed = 0; seed < 50; ++seed) {
    const Result after = random_result(seed);
    const Result before = parse_result(report(after, {.format = Format::baseline}));
    const detail::Sides sides{&*before.benchmarks[0].counts, &*after.benchmarks[0].counts};
    CAPTURE(seed);
    for (const detail::Frame& frame : detail::flame_frames(detail::tally(sides, {}), 1e-4)) {
      CHECK(std::abs(frame.self[0] - frame.self[1]) < 1e-6);
    }
  }
}

TEST_CASE("folded stacks keep benchmarks of one side and tell unnamed code apart") {
  const Result before{{costing("kept", 1), costing("gone", 2)}};
  const Result after{{costing("kept", 1), counted("new", "ob=libz.so\nfn=0x0001\n1 3\n")}};
  CHECK(report(diff(before, after), before, after, {.format = Format::folded}) ==
        "kept;f 1 1\nnew;(unnamed code in libz.so) 0 3\ngone;f 2 0\n");
}

}  // namespace
}  // namespace tallygrind::test
