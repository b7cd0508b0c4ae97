#include "harness/google_benchmark/clock.hpp"

#include "collector/child/child.hpp"
#include "collector/child/environment.hpp"
#include "collector/child/failure.hpp"
#include "collector/child/whereabouts.hpp"
#include "stats/io/files.hpp"
#include "stats/io/json_value.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail::google_benchmark {
namespace {

std::string output_of(const Job& job, const Conditions& conditions, const Scratch& scratch) {
  const Outcome outcome = run({.arguments = program_arguments(job),
                               .environment = starting_environment(job, conditions, scratch),
                               .timeout_s = conditions.timeout,
                               .capture_output = true,
                               .has_keeper = true,
                               .on_log = conditions.on_output,
                               .on_timeout = [](int process) { return whereabouts(process); }});
  if (!outcome.succeeded()) throw explain_failure("the program", outcome, "");
  return outcome.output;
}

double nanoseconds(const JsonValue& run) {
  static const std::map<std::string, double> units{{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  return run.at("real_time").number() * units.at(run.at("time_unit").text());
}

void add_samples(Measurement& time, std::string report) {
  // Its writer prints these bare, which is not JSON.
  for (const char* word : {": NaN", ": -NaN", ": Infinity", ": -Infinity"}) {
    report = replace_all(report, word, ": null");
  }
  Measurement::Process process;
  std::vector<double> medians;
  const JsonValue top =
      parse_json(report, "benchmarks", [&](const JsonValue& run, const JsonValue& /*top*/) {
        if (const JsonValue* message = run.find("error_message")) throw Error(message->text());
        if (const JsonValue* message = run.find("skip_message")) throw Skipped(message->text());
        if (const JsonValue* aggregate = run.find("aggregate_name")) {
          if (aggregate->text() == "median") medians.push_back(nanoseconds(run));
          return;
        }
        process.number_per_run = run.at("iterations").integer(1, INT64_MAX);
        process.samples_ns.push_back(nanoseconds(run));
      });
  if (process.samples_ns.empty()) process.samples_ns = medians;  // ReportAggregatesOnly
  if (process.samples_ns.empty()) throw Error("the program reported no time for the case.");
  time.processes.push_back(std::move(process));
  if (const JsonValue* stated = top.at("context").find("library_version")) {
    std::string_view version = stated->text();
    consume(version, "v");
    time.info.context["benchmark_library"] = fmt::format("Google Benchmark {}", version);
  }
}

class OwnClock final : public Clock {
 public:
  OwnClock(Job job, std::string filter, const Conditions& conditions, const Sampling& sampling)
      : job_(std::move(job)),
        filter_(std::move(filter)),
        conditions_(conditions),
        sampling_(sampling) {}

  void add_process(Measurement& time) override {
    const std::int64_t samples = sampling_.samples.value_or(10);
    const Scratch scratch;
    const std::filesystem::path report = scratch.path() / "report.json";
    run_natively(job_, conditions_,
                 {filter_,
                  fmt::format("--benchmark_min_time={:f}",
                              sampling_.min_run_time / static_cast<double>(samples)),
                  fmt::format("--benchmark_repetitions={}", samples), "--benchmark_out_format=json",
                  "--benchmark_out=" + report.string()});
    add_samples(time, read_if_present(report));
  }

  void describe(Measurement& time) const override {
    time.info.code_files = code_files_among(loaded_files(job_, conditions_), job_);
  }

 private:
  Job job_;
  std::string filter_;
  const Conditions& conditions_;
  Sampling sampling_;
};

}  // namespace

std::unique_ptr<Clock> own_clock(Job job, std::string filter, const Conditions& conditions,
                                 const Sampling& sampling) {
  job.preload.reset();
  return std::make_unique<OwnClock>(std::move(job), std::move(filter), conditions, sampling);
}

std::string run_natively(Job job, const Conditions& conditions,
                         std::vector<std::string> arguments) {
  job.plan.mode = protocol::Mode::time;
  job.arguments = std::move(arguments);
  return output_of(job, conditions, Scratch());
}

std::set<std::string> loaded_files(Job job, const Conditions& conditions) {
  const Scratch scratch;
  job.plan.mode = protocol::Mode::time;
  job.variables["LD_TRACE_LOADED_OBJECTS"] = "1";
  job.arguments = {"--benchmark_list_tests=true"};  // A static program ignores the variable.
  std::set<std::string> paths{job.program};
  const std::string listing = output_of(job, conditions, scratch);
  for (const std::string_view line : split_lines(listing)) {
    const std::size_t start = line.find(" => /");
    if (start == std::string_view::npos) continue;
    std::error_code absent;
    paths.insert(
        std::filesystem::canonical(line.substr(start + 4, line.rfind(" (") - start - 4), absent));
  }
  return paths;
}

}  // namespace tallygrind::detail::google_benchmark
