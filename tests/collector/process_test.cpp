#include <tallygrind/error.hpp>

#include "collector/clock/sampling.hpp"
#include "stats/text/words.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

using detail::Sampling;

protocol::Block taking(std::int64_t nanoseconds) { return {nanoseconds, nanoseconds}; }

TEST_CASE("arguments reach a child untouched") {
  const Sandbox sandbox;
  CHECK(sandbox.must_run({"printf", "<%s>", "", "a b", "\"q\"", "$HOME", "*"}) ==
        "<><a b><\"q\"><$HOME><*>");
}

TEST_CASE("a child that times out takes its own children with it") {
  Sandbox sandbox;
  sandbox.environment["MARK"] = sandbox.path("mark");
  detail::Command command = sandbox.command({"sh", "-c", "sleep 500 & sleep 500"});
  command.timeout_s = 0.3;
  CHECK(detail::run(command).timed_out);
  CHECK(eventually([&] { return !is_running(sandbox.path("mark")); }));
}

TEST_CASE("flags are split as a shell would and quoted back") {
  const Words words{"-DA=\"x y\"", "-I", "a b", "", "it's", "$HOME"};
  CHECK(detail::split_words(R"(-DA=\"x\ y\"  -I "a b" '' "it's" $HOME)") == words);
  CHECK(detail::split_words(detail::quote_words(words)) == words);
  CHECK_THROWS_AS(detail::split_words("-I'x"), UsageError);
}

TEST_CASE("blocks grow until the clock is negligible") {
  const auto block = [](std::int64_t size) { return taking(50 + 2 * size); };
  const auto taken = detail::take_samples(block, 50, Sampling::blocked({.min_run_time = 0.1}));
  CHECK(taken.number_per_run == 1'000'000);
  CHECK(taken.samples_ns.size() == 50);
  CHECK(detail::take_samples(block, 50, Sampling::once(25)).samples_ns == std::vector<double>{4});
}

TEST_CASE("adaptive sampling stops early only when the spread is small") {
  int calls = 0;
  const auto steady = [](std::int64_t) { return taking(10'000'000); };
  const auto wild = [&](std::int64_t) {
    return taking(++calls % 2 == 0 ? 10'000'000 : 30'000'000);
  };
  const Sampling sampling = Sampling::adaptive({.max_run_time = 1});
  CHECK(detail::take_samples(steady, 50, sampling).samples_ns.size() == 4);
  CHECK(detail::take_samples(wild, 50, sampling).samples_ns.size() >= 50);
}

}  // namespace
}  // namespace tallygrind::test
