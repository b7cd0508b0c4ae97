#include <tallygrind/comparison.hpp>
#include <tallygrind/report.hpp>

#include "stats/profile/symbols.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/results.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

BenchmarkDiff change(const std::string& before, const std::string& after) {
  return diff({{counted("b", before)}}, {{counted("b", after)}}).benchmarks.at(0);
}

std::string calls(const char* callee, int count, int cost) {
  return fmt::format("cfn={}\ncalls={} 1\n1 {}\n", callee, count, cost);
}

TEST_CASE("more calls of an unchanged function are blamed on its caller") {
  const auto program = [](int times, int each) {
    return "fn=main\n1 1\n" + calls("loop", 1, 5 + times * each) + "fn=loop\n1 5\n" +
           calls("work", times, times * each) + fmt::format("fn=work\n1 {}\n", times * each);
  };
  const BenchmarkDiff more = change(program(2, 100), program(5, 100));
  REQUIRE(more.blame.size() == 1);
  CHECK(more.blame[0].name == "loop");
  CHECK(more.blame[0].delta == 300);
  CHECK(more.blame[0].into.value().more_calls == 3);

  const BenchmarkDiff both = change(program(2, 100), program(3, 110));
  REQUIRE(both.blame.size() == 2);
  CHECK(std::pair(both.blame[0].name, both.blame[0].delta) ==
        std::pair(std::string("loop"), 110.0));
  CHECK(std::pair(both.blame[1].name, both.blame[1].delta) == std::pair(std::string("work"), 20.0));
}

TEST_CASE("against a baseline file, unchanged recursion is not to blame") {
  const auto program = [](int cost) {
    return Result{
        {counted("b", "fn=main\n1 1\n" + calls("walk", 1, 900 + cost) + "fn=walk\n1 100\n" +
                          calls("visit", 2, 800 + cost) + "fn=visit\n1 100\n" +
                          calls("walk'2", 4, 700 + cost) + "fn=walk'2\n1 400\n" +
                          calls("walk'2", 9, 350 + cost) + calls("visit'2", 8, 300 + cost) +
                          "fn=visit'2\n1 300\n" + calls("leaf", 8, cost) +
                          fmt::format("fn=leaf\n1 {}\n", cost))}};
  };
  const Result baseline = parse_result(report(program(80), {.format = Format::baseline}));
  const std::vector<Blame> blame = diff(baseline, program(160)).benchmarks.at(0).blame;
  REQUIRE(blame.size() == 1);
  CHECK(blame[0].name == "leaf");
  CHECK(blame[0].delta == 80);
}

TEST_CASE("the path of a regression leads to a rise") {
  const BenchmarkDiff diff =
      change("fn=main\n1 1\n" + calls("gone", 1, 100) + "fn=gone\n1 100\n",
             "fn=main\n1 1\n" + calls("first", 1, 70) + calls("second", 1, 60) +
                 "fn=first\n1 70\nfn=second\n1 60\n");
  CHECK(diff.rows.at(0).name == "gone");
  CHECK(diff.call_path == Words{"main", "first"});
}

TEST_CASE("a path does not join calls that may never have run together") {
  // `shared` calls `leaf` only for `b`, but the profile cannot say so.
  const auto program = [](int leaf) {
    return "fn=main\n1 1\n" + calls("a", 1, 1000) + calls("b", 1, 1000) + "fn=a\n1 0\n" +
           calls("shared", 1, 1000) + "fn=b\n1 0\n" + calls("shared", 1, 1000) +
           "fn=shared\n1 1900\n" + calls("leaf", 1, leaf) + fmt::format("fn=leaf\n1 {}\n", leaf);
  };
  CHECK(change(program(90), program(100)).call_path == Words{"shared", "leaf"});
}

TEST_CASE("many benchmarks, compared side by side, keep their order and their own figures") {
  Result before;
  Result after;
  for (Cost i = 0; i < 401; ++i) {
    before.benchmarks.push_back(costing(std::to_string(i), 1000));
    after.benchmarks.push_back(costing(std::to_string(i), 1000 + i));
  }
  std::string wrong;
  Cost next = 0;
  const Comparison comparison = diff(before, after);
  for (const BenchmarkDiff& one : comparison.benchmarks) {
    if (one.events.at(0).denoised.delta != static_cast<double>(next++)) wrong += one.name + " ";
  }
  CHECK(next == 401);
  CHECK(wrong.empty());
}

TEST_CASE("a short name is not cut within an anonymous namespace") {
  CHECK(detail::short_name("lib::(anonymous namespace)::BM_x(benchmark::State&)", 30) ==
        "...::BM_x(...)");
  CHECK(detail::short_name("void lib::(anonymous namespace)::Reader::read<int>(int)", 45) ==
        "...::Reader::read<...>(...)");
}

TEST_CASE("the unnamed code of one program is not drawn as calling another's") {
  const auto program = [](const char* name, int cost) {
    return fmt::format(
        "ob={0}\nfn=0x10\n1 5\ncob=libc.so\ncfn=start_main\ncalls=1 1\n1 {2}\nfn=0x20\n1 {1}\n"
        "ob=libc.so\nfn=start_main\n1 2\ncob={0}\ncfn=0x20\ncalls=1 1\n1 {1}\n",
        name, cost, cost + 2);
  };
  CHECK(report(Result{{counted("b", program("gzip", 900) + program("sort", 400))}},
               {.format = Format::folded}) ==
        "(unnamed code in gzip) 905\n(unnamed code in gzip);start_main 3\n"
        "(unnamed code in sort) 405\n(unnamed code in sort);start_main 1\n");
}

}  // namespace
}  // namespace tallygrind::test
