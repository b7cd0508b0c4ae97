#include "tools/cli/measuring.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class Time : public SnippetCommand {
 public:
  Help help() const override {
    return {"time", "STMT", "Measure the wall time of a snippet; for CUDA, event time too.",
            "tallygrind time 'tallygrind::keep(std::to_string(12345));' \\\n    --global-setup "
            "'#include <string>' --repeats 8"};
  }

 private:
  OptionGroup own_options() override {
    return {"Timing",
            {{"-n,--number", "N", "Runs per sample (default: chosen)", into(number_)},
             {"--repeats", "N", "Time in N new processes (default 1)", into(repeats_)},
             {"--min-run-time", "SECONDS", "Of samples in each process (default 0.2)",
              into(min_run_time_)},
             {"--samples", "N", "Take exactly this many in each process", into(samples_)},
             {"--adaptive", "", "Sample until IQR is under 10%, or for 10 s", setting(adaptive_)}}};
  }

  Benchmark measure(const Timer& timer) override {
    Benchmark benchmark;
    if (!adaptive_) {
      return benchmark.add(timer.blocked_autorange(
          {.min_run_time = min_run_time_.value_or(BlockedOptions().min_run_time),
           .repeats = repeats_,
           .number = number_,
           .samples = samples_}));
    }
    if (number_ || samples_) {
      throw UsageError("--adaptive chooses the runs and samples, so it takes no -n or --samples.");
    }
    AdaptiveOptions options{.repeats = repeats_};
    options.min_run_time = min_run_time_.value_or(options.min_run_time);
    options.max_run_time = std::max(options.max_run_time, options.min_run_time);
    return benchmark.add(timer.adaptive_autorange(options));
  }

  std::optional<std::int64_t> number_;
  std::optional<std::int64_t> samples_;
  std::optional<double> min_run_time_;
  int repeats_ = 1;
  bool adaptive_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> time_command() { return std::make_unique<Time>(); }

}  // namespace tallygrind::cli
