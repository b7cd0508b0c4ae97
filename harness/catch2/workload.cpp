#include <algorithm>
#include <climits>

#include "collector/child/failure.hpp"
#include "harness/catch2/passes.hpp"
#include "harness/catch2/records.hpp"
#include "harness/workloads/hooked.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

using namespace catch2;

constexpr std::array<Hook, 9> needed_hooks{
    {{console_table_key, "_ZTVN5Catch15ConsoleReporterE"},
     {xml_table_key, "_ZTVN5Catch11XmlReporterE"},
     {test_starting_key, "_ZN5Catch11XmlReporter16testCaseStartingE*"},
     {test_ended_key, "_ZN5Catch15ConsoleReporter13testCaseEndedE*"},
     {section_starting_key, "_ZN5Catch15ConsoleReporter15sectionStartingE*"},
     {section_ended_key, "_ZN5Catch15ConsoleReporter12sectionEndedE*"},
     {assertion_ended_key, "_ZN5Catch15ConsoleReporter14assertionEndedE*"},
     {benchmark_failed_key, "_ZN5Catch15ConsoleReporter15benchmarkFailedE*"},
     {benchmark_preparing_key, "_ZN5Catch15ConsoleReporter18benchmarkPreparingE*"}}};

constexpr std::array<Hook, 18> other_hooks{
    {{benchmark_table_key, "_ZTVN5Catch9Benchmark6Detail17BenchmarkFunction5modelI*"},
     {benchmark_call_key,
      "_ZNK5Catch9Benchmark6Detail17BenchmarkFunction5modelI*E4callENS0_11ChronometerE"},
     {placeholder_table_key,
      "_ZTVN5Catch9Benchmark6Detail17BenchmarkFunction5modelINS?_10do_nothingEEE"},
     {invoker_table_key, "_ZTVN5Catch*21TestInvokerAsFunctionE"},
     {invoker_table_key, "_ZTVN5Catch19TestInvokerAsMethodI*"},
     {invoker_table_key, "_ZTVN5Catch18TestInvokerFixtureI*"},
     {abstract_invoker_table_key, "_ZTVN5Catch12ITestInvokerE"},
     {make_invoker_key, "_ZN5Catch15makeTestInvokerEPFvvE"},
     {invoke_key, "_ZNK5Catch*TestInvoker*6invokeEv"},
     {version_key, "_ZN5Catch14libraryVersionEv"},
     {test_groups_key, "_ZN5Catch15ConsoleReporter14testGroupEndedE*"},
     {clock_estimate_key, "_ZZN5Catch9Benchmark6Detail19measure_environmentI*E3env"},
     {config_table_key, "_ZTVN5Catch6ConfigE"},
     {zero_setting_key, "_ZNK5Catch6Config19benchmarkWarmupTimeEv"},
     {zero_setting_key, "_ZNK5Catch6Config8runOrderEv"},  // As declared.
     {zero_setting_key, "_ZNK5Catch6Config14skipBenchmarksEv"},
     {one_setting_key, "_ZNK5Catch6Config16benchmarkSamplesEv"},
     {one_setting_key, "_ZNK5Catch6Config19benchmarkNoAnalysisEv"}}};

/// Version 3 would take a new one each time.
constexpr Hook fixed_seed{one_setting_key, "_ZNK5Catch6Config7rngSeedEv"};

/// What Catch2 runs by default, and what it hides only for being a benchmark.
constexpr const char* default_test_spec = "~[.],[!benchmark]";

using TestId = std::pair<std::string, int>;

/// A case has to come through all the passes before its own. Where those are many, a load of the
/// test case's own does that once for all. Gives the number of each such load.
std::map<TestId, int> tests_to_walk(const std::vector<Pass>& passes) {
  constexpr int least_passes = 6;
  std::map<TestId, int> loads;
  for (const Pass& pass : passes) {
    if (pass.number + 1 >= least_passes) {
      loads.emplace(TestId(pass.test, pass.twin), loads.size() + 1);
    }
  }
  for (const Pass& pass : passes) {
    if (pass.has_leftovers || pass.has_died) loads.erase({pass.test, pass.twin});
  }
  return loads;
}

class Catch2 final : public HookedProgram {
 public:
  explicit Catch2(Program program) : HookedProgram(std::move(program)) {}

  std::vector<Case> list(const Conditions& conditions) override {
    find_all_hooks(conditions);
    const Listing listing = list_tests(conditions);
    const std::size_t reached = listing.status.all(reached_key).size();
    const std::size_t missed = std::max(benchmarks_in_program(), reached) - reached;
    passes_ = passes_in(listing.status);
    std::set<std::string> tests_with_benchmarks;
    for (const Pass& pass : passes_) {
      if (!pass.benchmarks.empty()) tests_with_benchmarks.insert(pass.test);
    }
    const std::map<TestId, int> walks = tests_to_walk(passes_);
    std::vector<Case> cases;
    std::vector<std::string> warnings;
    for (const Pass& pass : passes_) {
      const auto add = [&](const std::string& name, std::size_t place) -> Case& {
        places_.emplace_back(&pass, place);
        const auto walk = walks.find({pass.test, pass.twin});
        return cases.emplace_back(
            Case{this,
                 {.name = name, .threads = conditions.threads, .tags = pass.tags},
                 static_cast<std::uint32_t>(cases.size()),
                 default_number,
                 walk == walks.end() ? 0 : walk->second});
      };
      for (std::size_t i = 0; i < pass.benchmarks.size(); ++i) add(pass.benchmarks[i], i);
      // It may have failed on its way to a benchmark, which must not just be missing.
      if (!pass.failure || !pass.benchmarks.empty()) continue;
      if (tests_with_benchmarks.contains(pass.test)) {
        add(pass.path, 0).failure = *pass.failure;
      } else if (missed != 0) {
        add(pass.path, 0).failure =
            *pass.failure + "\nThe test case reached no benchmark. If it has none, exclude it.";
      } else {
        warnings.push_back(
            fmt::format("The test case \"{}\" failed, so any benchmark that it shares with "
                        "another is missing: {}",
                        pass.path, *pass.failure));
      }
    }
    if (cases.empty()) {
      throw Error(
          fmt::format("none of the {} in {} ran. Give it a test spec that selects them, such as "
                      "'*', which includes hidden test cases.{}",
                      count_of(static_cast<std::int64_t>(missed), "benchmark"),
                      program().path.string(),
                      passes_.empty() ? last_lines("Its last output:", listing.outcome.log) : ""),
          {"arguments"});
    }
    if (missed != 0 && program().arguments.empty()) {
      warnings.push_back(fmt::format(
          "{} of the {} in {} did not run. Their test cases failed, were skipped or are hidden. To "
          "run hidden ones too, pass a test spec: -- '*'.",
          missed, count_of(static_cast<std::int64_t>(benchmarks_in_program()), "benchmark"),
          program().path.filename().string()));
    }
    for (Case& listed : cases) {
      for (const std::string& warning : warnings) {
        listed.info.warn(WarningCode::cases_missed, warning);
      }
    }
    number_duplicates(cases);
    return cases;
  }

  void prepare(const Case& chosen, Job& job) const override {
    if (std::max(job.plan.number, job.plan.warm_up) > INT_MAX) {
      throw Error(fmt::format("Catch2 runs at most {} iterations.", grouped(INT_MAX)), {"number"});
    }
    const auto& [pass, place] = places_.at(chosen.index);
    hook_tests(job);
    job.choice = {{test_key, pass->test},
                  {twin_key, std::to_string(pass->twin)},
                  {pass_key, std::to_string(pass->number)},
                  {place_key, std::to_string(place)}};
    if (chosen.load != 0) {
      job.hooks.insert(job.hooks.end(), job.choice.begin(), job.choice.begin() + 2);
      job.uses_up_load = true;
    }
    job.check_status = [name = pass->benchmarks.at(place), at = place](const ChildStatus& status) {
      require_same_benchmark(status, name, at);
    };
  }

 private:
  static void require_same_benchmark(const ChildStatus& status, const std::string& name,
                                     std::size_t place) {
    const std::vector<Pass> passes = passes_in(status);
    if (!passes.empty() && passes[0].failure) throw Error(*passes[0].failure);
    // Version 2 does not take that for a failed assertion.
    if (const std::vector<std::string> thrown = status.all(thrown_key); !thrown.empty()) {
      throw Error("the benchmark threw an exception: " + thrown[0]);
    }
    const bool was_reached = !passes.empty() && place < passes[0].benchmarks.size();
    if (was_reached ? passes[0].benchmarks[place] != name : !status.all(test_end_key).empty()) {
      throw Error(
          "the test case did not come to this benchmark again. It may depend on chance, or on CPU "
          "features that Valgrind lacks, such as AVX-512.");
    }
  }

  std::size_t benchmarks_in_program() const {
    return found(benchmark_table_key) - found(placeholder_table_key);
  }

  void find_all_hooks(const Conditions& conditions) {
    std::vector<Hook> hooks(needed_hooks.begin(), needed_hooks.end());
    hooks.insert(hooks.end(), other_hooks.begin(), other_hooks.end());
    const auto is_seed = [](const std::string& argument) {
      return argument.starts_with("--rng-seed");
    };
    if (std::ranges::none_of(program().arguments, is_seed)) hooks.push_back(fixed_seed);
    find_hooks("tallygrind_hook_catch2", "5Catch", hooks, conditions);
    if (benchmarks_in_program() == 0) {
      throw NoCases(
          fmt::format("{} is a Catch2 program, but has no BENCHMARK that tallygrind can find. If "
                      "it has some, do not strip it.",
                      program().path.string()));
    }
    for (const Hook& hook : needed_hooks) {
      if (found(hook.key) != 0) continue;
      throw Error(
          fmt::format("{} lacks symbols of Catch2's reporters, which tallygrind needs. Do not "
                      "strip it, and use Catch2 2.13 or 3.",
                      program().path.string()));
    }
  }

  void hook_tests(Job& job) const {
    hook(job);
    if (adds_test_spec_) job.arguments = {default_test_spec};
  }

  Listing list_tests(const Conditions& conditions) {
    const auto run_tests = [&] {
      Job job;
      hook_tests(job);
      return run_listing(std::move(job), conditions);
    };
    adds_test_spec_ = program().arguments.empty();
    Listing listing = run_tests();
    // A `main` of its own may take no arguments.
    if (adds_test_spec_ && listing.status.all(test_key).empty()) {
      adds_test_spec_ = false;
      listing = run_tests();
    }
    // Where it has threads, its test cases run in its own process.
    if (listing.outcome.signal != 0) {
      throw explain_failure(program().path.filename().string(), listing.outcome);
    }
    return listing;
  }

  bool adds_test_spec_ = false;
  std::vector<Pass> passes_;
  /// For each case: its pass, and its place there.
  std::vector<std::pair<const Pass*, std::size_t>> places_;
};

}  // namespace

std::unique_ptr<Workload> open_catch2(const Program& program, const ElfFile& elf) {
  // The constant is there in a stripped one too, which is then told what it lacks.
  if (!elf.has_symbol({"_ZN5Catch7AutoRegC", "_ZTVN5Catch15ConsoleReporterE"}) &&
      !elf.needs_library("libCatch2") && !elf.has_constant("--benchmark-samples")) {
    return nullptr;
  }
  return std::make_unique<Catch2>(program);
}

}  // namespace tallygrind::detail
