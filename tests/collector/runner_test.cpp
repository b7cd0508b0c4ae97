#include "collector/runner/runner.hpp"

#include <csignal>

#include "collector/system/interrupt.hpp"
#include "tests/collector/replay.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/sandbox.hpp"

namespace tallygrind::test {
namespace {

using detail::Job;

/// Says in a warning what it counted.
class ExplainingPass final : public detail::ExtraPass {
 public:
  void prepare_count(Job& job) const override { job.recording.by_callers = {"main"}; }
  void prepare(Job& job) const override {
    prepare_count(job);
    job.choice.emplace_back("explain", "1");
  }
  void add(std::vector<Benchmark>& benchmarks, const Info& /*known*/,
           std::vector<detail::Repeat> repeats, const detail::Ended& /*ended*/) const override {
    benchmarks.at(0).info.warn(WarningCode::runtime,
                               fmt::format("saw {}", repeats.at(0).stats.per_iteration()));
  }
  bool forgive(std::vector<Benchmark>& benchmarks, const std::string& reason) const override {
    benchmarks.at(0).info.warn(WarningCode::runtime, "unexplained: " + reason);
    return true;
  }
};

/// Three cases on a replaying engine.
class Replayed final : public detail::Workload {
 public:
  std::vector<detail::Case> list(const Conditions& /*conditions*/) override {
    return {{this, {.name = "a"}, 0}, {this, {.name = "b"}, 1}, {this, {.name = "c"}, 2}};
  }
  void prepare(const detail::Case& chosen, Job& /*job*/) const override {
    if (chosen.info.name == unprepared) throw Error("too many iterations");
  }
  bool can_serve() const override { return true; }
  detail::Passes passes(const detail::Engine& /*engine*/,
                        const CallgrindOptions& /*options*/) const override {
    return own_passes;
  }

  Result count(const CallgrindOptions& options = {}, bool may_fork = true, int jobs = 1) {
    return runner.measure(list({}), {.counting = options, .jobs = jobs, .may_fork = may_fork});
  }
  /// The other cases go well.
  void script_b(const std::function<Take(const Job&)>& take) const {
    engine->script = [take](const Job& job) {
      return job.plan.case_index == 1 ? take(job) : Take();
    };
  }

  std::string unprepared;
  detail::Passes own_passes;
  Replay* engine = new Replay;
  detail::Runner runner{std::unique_ptr<detail::Engine>(engine), {}};
};

/// For each benchmark its instructions per iteration, or its status.
Words figures_in(const Result& result) {
  Words figures;
  for (const Benchmark& benchmark : result.benchmarks) {
    REQUIRE(benchmark.counts.has_value() == (benchmark.status == Status::ok));
    figures.emplace_back(benchmark.status == Status::skipped ? "skipped" : "failed");
    if (benchmark.counts) figures.back() = fmt::to_string(benchmark.counts->per_iteration());
  }
  return figures;
}

TEST_CASE("the runner loads a program once, and again when it has changed") {
  Replayed cases;
  cases.script_b([](const Job&) { return Take{12}; });
  CHECK(figures_in(cases.count()) == Words{"10", "12", "10"});
  cases.count();
  CHECK(cases.engine->loads == 1);
  cases.engine->is_fresh = false;
  cases.count();
  CHECK(cases.engine->loads == 2);
  cases.engine->is_fresh = true;
  cases.count({.cache_sim = true, .may_run_again = false});
  CHECK(cases.engine->loads == 3);
  CHECK(cases.engine->new_processes == 0);
}

TEST_CASE("the runner lets a case that crashes fail alone, and does not repeat it") {
  const bool may_fork = GENERATE(true, false);
  Replayed cases;
  cases.script_b([](const Job&) { return Take{.record = "stage setup", .signal = SIGSEGV}; });
  const Result result = cases.count({.repeats = 2}, may_fork, 3);
  CHECK(figures_in(result) == Words{"10", "failed", "10"});
  CHECK_THAT(result.benchmarks[1].reason, has("the setup crashed with SIGSEGV"));
  CHECK((may_fork ? cases.engine->forks : cases.engine->new_processes.load()) == 5);
}

TEST_CASE("the runner lets a case fail alone that cannot be prepared, started or read") {
  Replayed cases;
  std::string reason;
  SECTION("prepared") {
    cases.unprepared = "b";
    reason = "too many iterations";
  }
  SECTION("started") {
    cases.script_b([](const Job&) -> Take { throw Error("cannot start"); });
    reason = "cannot start";
  }
  SECTION("read") {
    cases.script_b([](const Job&) { return Take{.nops = 0}; });
    reason = "wrote no profile";
  }
  const Result result = cases.count({}, false);
  CHECK(figures_in(result) == Words{"10", "failed", "10"});
  CHECK_THAT(result.benchmarks[1].reason, has(reason));
}

TEST_CASE("the runner gives no count to a case that skips, or exits before it is done") {
  Replayed cases;
  cases.script_b([](const Job&) { return Take{.record = "skipped no GPU"}; });
  const Result result = cases.count();
  CHECK(figures_in(result) == Words{"10", "skipped", "10"});
  CHECK(result.benchmarks[1].reason == "no GPU");
  CHECK_THROWS_AS(cases.runner.measure_case(cases.list({})[1], {CallgrindOptions()}),
                  detail::Skipped);
  cases.script_b([](const Job&) { return Take{.record = "stage teardown"}; });
  CHECK(figures_in(cases.count()) == Words{"10", "failed", "10"});
}

TEST_CASE("the runner loads anew for each repeat, and gives the median of those that disagree") {
  Replayed cases;
  int repeat = 0;
  cases.script_b([&](const Job&) { return Take{++repeat == 1 ? 10 : 12}; });
  const Result result = cases.count({.repeats = 3});
  REQUIRE(figures_in(result) == Words{"10", "12", "10"});
  CHECK(cases.engine->loads == 3);
  CHECK(result.benchmarks[0].counts->repeats.size() == 3);
  CHECK(result.benchmarks[0].counts->stable());
  CHECK_FALSE(result.benchmarks[1].counts->stable());
  CHECK_THAT(all_warnings(result.benchmarks[1].info), has("3 repeats disagree in main"));
}

TEST_CASE("the runner keeps after Ctrl-C only the cases that have all their repeats") {
  const bool may_fork = GENERATE(true, false);
  Replayed cases;
  int repeat = 0;
  cases.script_b([&](const Job&) { return ++repeat == 1 ? Take() : throw detail::Interrupted(); });
  const Result result = cases.count({.repeats = 2}, may_fork);
  CHECK(figures_in(result) == Words{"10", "failed", "failed"});
  CHECK_THAT(result.benchmarks[2].reason, has("interrupted"));
  CHECK(result.warning_codes.at(result.warnings.at(0)) == WarningCode::interrupted);
  CHECK(cases.engine->forks + cases.engine->new_processes == 5);
}

TEST_CASE("the runner starts a process for each case of a program that cannot fork") {
  Replayed cases;
  cases.engine->can_fork = false;
  CHECK(figures_in(cases.count({.repeats = 2})) == Words{"10", "10", "10"});
  CHECK(cases.engine->loads == 1);
  CHECK(cases.engine->new_processes == 6);
}

TEST_CASE("the runner fails the cases that a dead parent owes, and does not use it again") {
  Replayed cases;
  cases.script_b([](const Job&) -> Take { throw Error("the parent died"); });
  const Result result = cases.count();
  CHECK(figures_in(result) == Words{"10", "failed", "failed"});
  CHECK(result.benchmarks[2].reason == "the parent died");
  cases.script_b([](const Job&) { return Take(); });
  CHECK(figures_in(cases.count()) == Words{"10", "10", "10"});
  CHECK(cases.engine->loads == 2);
}

TEST_CASE("the runner keeps a count whose explaining pass fails") {
  Replayed cases;
  cases.own_passes = {std::make_shared<ExplainingPass>()};
  cases.engine->script = [](const Job& job) {
    if (job.choice.empty()) return Take();
    return job.plan.case_index == 1 ? Take{.signal = SIGBUS} : Take{12};
  };
  const Result result = cases.count();
  CHECK(figures_in(result) == Words{"10", "10", "10"});
  CHECK_THAT(all_warnings(result.benchmarks[1].info), has("unexplained") && has("SIGBUS"));
  CHECK_THAT(all_warnings(result.benchmarks[2].info), has("saw 12"));
  CHECK(cases.engine->loads == 1);
}

TEST_CASE("the runner gives no count to a case whose memory could not be watched") {
  Replayed cases;
  cases.engine->script = [](const Job& job) {
    return Take{.signal = job.recording.memory ? SIGBUS : 0};
  };
  const Result result = cases.count({.memory = true});
  CHECK(figures_in(result) == Words{"failed", "failed", "failed"});
  CHECK_THAT(result.benchmarks[0].reason, has("SIGBUS"));
  CHECK(cases.engine->forks == 6);
}

}  // namespace
}  // namespace tallygrind::test
