#include <array>
#include <random>
#include <set>
#include <tallygrind/gate.hpp>
#include <tallygrind/report.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/results.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

class RandomGate {
 public:
  explicit RandomGate(unsigned seed) : random_(seed) {}

  Result result() {
    Result made;
    for (const char* name :
         {"parse", "parse/n=8", "parse/n=64", "decode/n=8", "load[1]", "read[1]"}) {
      if (chance(25)) continue;
      Benchmark benchmark =
          counted(name, fmt::format("fn=f\n1 {}\nfn=log\n1 {}\n",
                                    pick({1000, 1000, 1004, 1030, 2000}), pick({10, 10, 90})));
      if (chance(20)) benchmark.add(timed({100, 101, 102, pick({103.0, 200.0})}));
      benchmark.counts->complete = !chance(3);
      made.benchmarks.push_back(
          chance(6) ? without_figures(name, pick({Status::failed, Status::skipped})) : benchmark);
    }
    return made;
  }

  std::string config() {
    std::string text = rule();
    if (chance(50)) {
      text += pick({"renamed = { parse = 'decode' }\n", "renamed = { 'lo*' = 'read' }\n",
                    "renamed = { load = 'get', get = 'read' }\n"});
    }
    while (chance(35)) {
      text += fmt::format("[[benchmark]]\nmatch = '{}'\n", pick({"parse", "*/n=8", "load", "x"}));
      text += rule();
    }
    return text;
  }

 private:
  bool chance(unsigned percent) { return random_() % 100 < percent; }
  template <typename Value>
  Value pick(std::initializer_list<Value> values) {
    return std::data(values)[random_() % values.size()];
  }

  std::string rule() {
    std::string text;
    if (chance(70)) text += fmt::format("limit = {}\n", pick({"0", "'5%'", "'200%'", "'none'"}));
    if (chance(20)) text += "noise = ['log']\n";
    if (chance(15)) text += "functions = { f = '2%' }\n";
    if (chance(5)) text += "time = '5%'\n";
    if (chance(75)) text += "allow = ['added', 'missing', 'failed', 'nothing_to_compare']\n";
    return text;
  }

  std::mt19937 random_;
};

TEST_CASE("the library and the command agree on random results and configurations") {
  const Sandbox sandbox;
  std::map<int, int> statuses;
  for (unsigned seed = 0; seed < 300; ++seed) {
    RandomGate random(seed);
    save(random.result(), sandbox.path("old.json"));
    save(random.result(), sandbox.path("new.json"));
    const std::string config = random.config();
    CAPTURE(seed, config);
    const Comparison verdict = check(load(sandbox.path("old.json")), load(sandbox.path("new.json")),
                                     GateConfig::load(sandbox.write("tallygrind.toml", config)));
    const detail::Outcome outcome =
        sandbox.tallygrind({"check", "old.json", "new.json", "--format", "json"});
    REQUIRE(outcome.output == report(verdict, {.format = Format::json}));
    const int failed = verdict.passed() ? 0 : 1;
    REQUIRE(outcome.exit_status == (verdict.has_regression() ? 3 : failed));
    ++statuses[outcome.exit_status];
  }
  for (const int status : {0, 1, 3}) CHECK(statuses[status] > 20);
}

}  // namespace
}  // namespace tallygrind::test
