#include <algorithm>

#include "collector/child/environment.hpp"
#include "collector/child/failure.hpp"
#include "collector/clock/wall_clock.hpp"
#include "collector/suite/suite_program.hpp"
#include "stats/io/files.hpp"
#include "stats/io/json_value.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

using Words = std::vector<std::string>;

/// Its cases are often slow, and 100 of them under Valgrind would be too slow.
constexpr std::int64_t default_number = 10;

std::string filter_for(const Case& chosen) {
  std::string filter = "--benchmark_filter=^";
  for (const char c : chosen.info.name) {
    filter.append(contains("\\^$.|?*+()[{", std::string_view(&c, 1)) ? "\\" : "").append(1, c);
  }
  return filter + "$";
}

std::string parameter(const Case& chosen, std::string_view name) {
  const auto found =
      std::ranges::find(chosen.info.parameters, name,
                        [](const auto& entry) -> const std::string& { return entry.first; });
  return found == chosen.info.parameters.end() ? "" : found->second;
}

/// "BM_x/8/rows:4/threads:2" has the parameters arg0, rows and threads.
Case case_named(std::string_view name, int threads) {
  Case listed{.info = {.name = std::string(name), .threads = threads}, .number = default_number};
  const std::vector<std::string_view> parts = split(name, "/");
  int unnamed = 0;
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const std::size_t colon = parts[i].find(':');
    const bool is_named = colon != std::string_view::npos && !contains(parts[i], "::");
    listed.info.parameters.emplace_back(
        is_named ? std::string(parts[i].substr(0, colon)) : fmt::format("arg{}", unnamed++),
        is_named ? parts[i].substr(colon + 1) : parts[i]);
  }
  if (parameter(listed, "repeats") == "1") {
    listed.info.warnings.emplace_back(
        "With Repetitions(1) there is no run to warm up with, so one-off costs are in the count.");
  }
  return listed;
}

std::string run_natively(const Launch& launch, const Words& arguments) {
  const Scratch scratch;
  Words words = program_words(launch);
  append(words, arguments);
  const Outcome outcome =
      run({.words = words,
           .environment = starting_environment(launch, protocol::Mode::time, scratch),
           .timeout_s = launch.timeout_s,
           .capture_output = true,
           .on_log = launch.on_output});
  if (!outcome.succeeded()) throw Error(explain_failure("the program", launch, outcome, ""));
  return outcome.output;
}

double nanoseconds(const JsonValue& run) {
  static const std::map<std::string, double> units{{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  return run.at("real_time").number() * units.at(run.at("time_unit").text());
}

Measurement::Process read_samples(std::string report) {
  // Its writer prints these bare, which is not JSON.
  for (const char* word : {": NaN", ": -NaN", ": Infinity", ": -Infinity"}) {
    report = replace_all(report, word, ": null");
  }
  Measurement::Process process;
  std::vector<double> medians;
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
  return process;
}

class GoogleBenchmark final : public SuiteProgram {
 public:
  bool needs_preload() const override { return true; }

  std::vector<Case> list(const Launch& launch) const override {
    // What it prints even when no case matches is its own chatter.
    const std::string chatter =
        run_natively(launch, {"--benchmark_list_tests=true", "--benchmark_filter=^$"});
    const std::string listing =
        run_natively(launch, {"--benchmark_list_tests=true", "--benchmark_filter=."});
    const std::vector<std::string_view> ignored = split_lines(chatter);
    std::vector<Case> cases;
    for (const std::string_view name : split_lines(listing)) {
      if (!name.empty() && std::ranges::count(ignored, name) == 0) {
        cases.push_back(case_named(name, launch.threads));
      }
    }
    return cases;
  }

  Order order(const Case& chosen, Order order) const override {
    if (!parameter(chosen, "iterations").empty()) order.number = 0;
    if (parameter(chosen, "repeats") == "1") order.warm_up = 0;
    order.threads = static_cast<std::uint32_t>(
        std::clamp<std::int64_t>(parse_integer(parameter(chosen, "threads")).value_or(1), 1, 4096));
    order.main_arguments = {"benchmark", filter_for(chosen), "--benchmark_min_time=0",
                            "--benchmark_repetitions=2"};
    return order;
  }

  /// The library times itself. Its repetitions are our samples.
  Measurement time(const Launch& launch, const Case& chosen,
                   const Sampling& sampling) const override {
    const std::int64_t samples = sampling.samples.value_or(10);
    Measurement time{ChildStatus().info()};
    for (int repeat = 0; repeat < sampling.repeats; ++repeat) {
      const Scratch scratch;
      const std::filesystem::path report = scratch.path() / "report.json";
      run_natively(launch, {filter_for(chosen),
                            fmt::format("--benchmark_min_time={:f}",
                                        sampling.min_run_time / static_cast<double>(samples)),
                            fmt::format("--benchmark_repetitions={}", samples),
                            "--benchmark_out_format=json", "--benchmark_out=" + report.string()});
      time.processes.push_back(read_samples(read_if_present(report)));
    }
    warn_if_noisy(time);
    return time;
  }
};

}  // namespace

std::unique_ptr<SuiteProgram> google_benchmark_program() {
  return std::make_unique<GoogleBenchmark>();
}

}  // namespace tallygrind::detail
