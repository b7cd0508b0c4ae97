#include "harness/google_benchmark/clock.hpp"

#include <algorithm>

#include "collector/child/child.hpp"
#include "collector/child/failure.hpp"
#include "harness/google_benchmark/records.hpp"
#include "stats/io/files.hpp"
#include "stats/io/json_value.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::google_benchmark {
namespace {

using namespace detail;

/// The user's counters follow the library's own keys, and may have the same names.
const JsonValue* own_member(const JsonValue& run, std::string_view name) {
  for (const JsonValue& member : run.members()) {
    if (member.key() == name) return &member;
    if (member.key() == "time_unit") break;
  }
  return nullptr;
}

const JsonValue& needed_member(const JsonValue& run, std::string_view name) {
  if (const JsonValue* member = own_member(run, name)) return *member;
  throw Error(fmt::format("the library's report has no \"{}\".", name));
}

double nanoseconds(const JsonValue& run) {
  static const std::map<std::string, double> units{{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  return needed_member(run, "real_time").number() *
         units.at(needed_member(run, "time_unit").text());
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
        if (const JsonValue* message = own_member(run, "error_message")) {
          throw Error(message->text());
        }
        if (const JsonValue* message = own_member(run, "skip_message")) {
          throw Skipped(message->text());
        }
        if (const JsonValue* aggregate = own_member(run, "aggregate_name")) {
          if (aggregate->text() == "median") medians.push_back(nanoseconds(run));
          return;
        }
        process.number_per_run = needed_member(run, "iterations").integer(0, INT64_MAX);
        if (process.number_per_run == 0) {
          throw Error("the case returned without running its timed loop.");
        }
        process.samples_ns.push_back(nanoseconds(run));
      });
  if (process.samples_ns.empty()) process.samples_ns = medians;  // ReportAggregatesOnly
  if (process.samples_ns.empty()) throw Error("the program reported no time for the case.");
  time.processes.push_back(std::move(process));
  if (const JsonValue* stated = own_member(top.at("context"), "library_version")) {
    std::string_view version = stated->text();
    consume(version, "v");
    time.info.context["benchmark_library"] = fmt::format("Google Benchmark {}", version);
  }
}

class OwnClock final : public Clock {
 public:
  OwnClock(Job job, std::vector<CodeFile> code_files, const Conditions& conditions,
           const Sampling& sampling)
      : job_(std::move(job)),
        code_files_(std::move(code_files)),
        conditions_(conditions),
        sampling_(sampling) {}

  void add_process(Measurement& time) override {
    const std::int64_t samples = sampling_.samples.value_or(10);
    const Scratch scratch;
    const std::filesystem::path report = scratch.path() / "report.json";
    Job job = job_;
    const double least_ns = 1e9 * sampling_.min_run_time / static_cast<double>(samples);
    job.choice.insert(job.choice.end(), {{min_time_key, fmt::format("{:.0f}e-9s", least_ns)},
                                         {repetitions_key, std::to_string(samples)},
                                         {report_key, report}});
    Child(std::move(job), conditions_).finish();
    add_samples(time, read_if_present(report));
  }

  void describe(Measurement& time) const override { time.info.code_files = code_files_; }

 private:
  Job job_;
  std::vector<CodeFile> code_files_;
  const Conditions& conditions_;
  Sampling sampling_;
};

}  // namespace

std::unique_ptr<Clock> own_clock(Job job, std::vector<CodeFile> code_files,
                                 const Conditions& conditions, const Sampling& sampling) {
  return std::make_unique<OwnClock>(std::move(job), std::move(code_files), conditions, sampling);
}

}  // namespace tallygrind::google_benchmark
