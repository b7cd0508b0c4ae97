#include <algorithm>

#include "collector/child/child.hpp"
#include "collector/child/failure.hpp"
#include "harness/google_benchmark/clock.hpp"
#include "harness/google_benchmark/first_use.hpp"
#include "harness/google_benchmark/names.hpp"
#include "harness/google_benchmark/records.hpp"
#include "harness/workloads/hooked.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/result/conditions.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

using namespace google_benchmark;

// The flags have moved between namespaces.
constexpr auto hooks = std::to_array<Hook>(
    {{run_key, "_ZN9benchmark22RunSpecifiedBenchmarksEPNS_17BenchmarkReporterES1_?*"},
     {run_without_filter_key, "_ZN9benchmark22RunSpecifiedBenchmarksEPNS_17BenchmarkReporterES1_"},
     {main_key, "main"},
     {name_text_key, "_ZNK9benchmark13BenchmarkName3str*"},
     {new_reporter_key, "_ZN9benchmark17BenchmarkReporterC2Ev"},
     {console_table_key, "_ZTVN9benchmark15ConsoleReporterE"},
     {register_manager_key, "_ZN9benchmark21RegisterMemoryManagerE*"},
     {register_manager_key, "_ZN9benchmark23RegisterProfilerManagerE*"},
     {manager_key, "_ZN9benchmark8internal14memory_managerE"},
     {manager_key, "_ZN9benchmark8internal16profiler_managerE"},
     {describe_machine_key, "_ZN9benchmark7CPUInfo3GetEv"},
     {describe_machine_key, "_ZN9benchmark10SystemInfo3GetEv"},
     {parse_time_key, "_ZN9benchmark8internal17ParseBenchMinTimeE*"},
     {version_key, "_ZN9benchmark19GetBenchmarkVersion*Ev"},
     {pause_key, "_ZN9benchmark5State11PauseTimingEv"},
     {any_state_key, "_ZN9benchmark5StateC?E*8internal*"},
     {unnamed_state_key, "_ZN9benchmark5StateC?E?RK*6vectorI*"},
     {named_state_key, "_ZN9benchmark5StateC?ENSt*12basic_stringI*E?RK*6vectorI*"},
     {named_state_key, "_ZN9benchmark5StateC?ESs?RK*6vectorI*"},
     {list_key, "*FLAGS_benchmark_list_tests*", true},
     {filter_key, "*22FLAGS_benchmark_filter*", true},
     {extra_key, "*FLAGS_benchmark_dry_run*", true},
     {extra_key, "*FLAGS_benchmark_report_aggregates_only*", true},
     {extra_key, "*FLAGS_benchmark_enable_random_interleaving*", true},
     {warm_up_key, "*FLAGS_benchmark_min_warmup_time*", true},
     {perf_counters_key, "*FLAGS_benchmark_perf_counters*", true},
     {report_format_key, "*FLAGS_benchmark_out_format*", true},
     {min_time_key, "*FLAGS_benchmark_min_time*", true},
     {repetitions_key, "*FLAGS_benchmark_repetitions*", true},
     {report_key, "*19FLAGS_benchmark_out*", true},
     {report_key, "FLAGS_benchmark_out", true},
     {filter_key, "FLAGS_benchmark_filter", true}});

bool reads_clock(const Profile& profile) {
  return std::ranges::any_of(profile.functions, [](const Profile::Function& function) {
    return standard_name(function.name) == "clock_gettime";
  });
}

class GoogleBenchmark final : public HookedProgram {
 public:
  explicit GoogleBenchmark(Program program) : HookedProgram(std::move(program)) {}

  std::vector<Case> list(const Conditions& conditions) override {
    find_hooks("tallygrind_hook_google_benchmark", "benchmark", hooks, conditions);
    require_hooks();
    for (const std::string& path : files()) {
      if (std::string_view name = file_name(path); consume(name, "libbenchmark.so.")) {
        file_version_ = name;
      }
    }
    Info shared = list_instances(conditions);
    shared.threads = conditions.threads;
    if (!file_version_.empty()) {
      shared.context["benchmark_library"] = "Google Benchmark " + file_version_;
    }
    std::vector<Case> cases;
    for (const Instance& instance : instances_) {
      Case& listed = cases.emplace_back(Case{this, shared, static_cast<std::uint32_t>(cases.size()),
                                             default_number, instance.round});
      listed.info.name = instance.name();
      listed.info.parameters = instance.parameters();
    }
    number_duplicates(cases);
    return cases;
  }

  void prepare(const Case& chosen, Job& job) const override {
    const Instance& instance = instances_.at(chosen.index);
    hook_round(job, instance.round);
    job.choice = {{name_key, instance.name()},
                  {twin_key, std::to_string(instance.twin)},
                  {twins_key, std::to_string(instance.twins)}};
    if (instance.option("iterations:")) job.plan.number = 0;
    job.plan.threads = static_cast<std::uint32_t>(
        parse_integer(instance.option("threads:").value_or("1")).value_or(1));
  }

  Repeat interpret(const Ended& ended) const override {
    Repeat repeat = HookedProgram::interpret(ended);
    // Revision 2 runs `main` once, with the user's arguments. What it allocates may lie elsewhere.
    repeat.stats.info.context[method_key] = "2";
    if (instances_.at(ended.job.plan.case_index).has_manual_time()) {
      repeat.stats.info.warn(
          WarningCode::manual_time,
          "With UseManualTime the whole loop is counted, not only the part that the case times. "
          "Put the rest between PauseTiming and ResumeTiming to leave it out.");
    } else if ((starts_at_main_ || found(pause_key) == 0) && reads_clock(repeat.stats.profile)) {
      throw Error(
          "the loop reads the clock, as it would if -flto had inlined PauseTiming, so paused work "
          "may have been counted. Build Google Benchmark without -flto.");
    }
    return repeat;
  }

  Passes passes(const Engine& /*engine*/, const CallgrindOptions& options) const override {
    return options.warm_up == 0 ? Passes() : Passes{first_use_pass()};
  }

  std::unique_ptr<Clock> clock(const Case& /*chosen*/, Job job, const Conditions& conditions,
                               const Sampling& sampling) const override {
    std::vector<CodeFile> code_files = code_files_among(files(), job);
    return own_clock(std::move(job), std::move(code_files), conditions, sampling);
  }

 private:
  void require_hooks() {
    const auto has = [&](const char* key) { return found(key) != 0; };
    starts_at_main_ = !(has(run_key) || has(run_without_filter_key)) || !has(new_reporter_key) ||
                      !has(console_table_key);
    if (std::ranges::all_of(std::array{name_text_key, list_key, filter_key, repetitions_key},
                            has) &&
        (has(main_key) || !starts_at_main_)) {
      return;
    }
    throw Error(fmt::format(
        "{} lacks symbols of Google Benchmark that tallygrind needs. If that library is linked in, "
        "do not strip the program, and build the library without -flto. It must be 1.5 or later.",
        program().path.string()));
  }

  void hook_round(Job& job, int round) const {
    hook(job);
    job.hooks.emplace_back(starts_at_main_key, starts_at_main_ ? "1" : "0");
    job.hooks.emplace_back(file_version_key, file_version_);
    job.hooks.emplace_back(round_key, std::to_string(round));
    job.hooks.emplace_back(runs_rounds_key, runs_rounds_ ? "1" : "0");
  }

  /// Gives the warnings that all cases get.
  Info list_instances(const Conditions& conditions) {
    const auto run_main = [&] {
      Job job;
      hook_round(job, 0);
      return run_listing(std::move(job), conditions);
    };
    Listing listing = run_main();
    const std::string name = program().path.filename();
    if (listing.status.all(starts_at_main_ ? filtered_key : round_key).empty()) {
      throw Error(fmt::format("{} {} before it called benchmark::RunSpecifiedBenchmarks. It gets "
                              "only the arguments "
                              "and variables that are passed to it.{}",
                              name, how_it_ended(listing.outcome),
                              last_lines("Its last output:", listing.outcome.log)),
                  {"arguments", "env"});
    }
    // It may need the results of one round to go on to the next.
    runs_rounds_ = !listing.outcome.succeeded() && !starts_at_main_;
    if (runs_rounds_) listing = run_main();
    instances_ = instances_in(listing.status);
    Info info;
    if (!listing.outcome.succeeded()) {
      info.warn(WarningCode::cases_missed,
                fmt::format("{} {} after it had begun to run its cases. Any that it would have "
                            "registered later are missing.",
                            name, how_it_ended(listing.outcome)));
    }
    return info;
  }

  std::vector<Instance> instances_;
  std::string file_version_;
  bool starts_at_main_ = false;
  bool runs_rounds_ = false;
};

}  // namespace

std::unique_ptr<Workload> open_google_benchmark(const Program& program, const ElfFile& elf) {
  // A stripped program with the library in it is opened too, to be told what it lacks.
  if (!elf.has_symbol(
          {"_ZN9benchmark22RunSpecifiedBenchmarksE", "_ZN9benchmark5State16StartKeepRunningEv"}) &&
      !elf.needs_library("libbenchmark_main.") && !elf.has_constant("benchmark_list_tests")) {
    return nullptr;
  }
  return std::make_unique<GoogleBenchmark>(program);
}

}  // namespace tallygrind::detail
