#include "collector/clock/wall_clock.hpp"

#include "collector/clock/gpu_clock.hpp"
#include "collector/system/machine.hpp"
#include "stats/counts/advice.hpp"
#include "stats/text/numbers.hpp"

namespace tallygrind::detail {
namespace {

double fastest_of(TimedChild& child, int blocks, std::int64_t size) {
  std::int64_t fastest = INT64_MAX;
  for (int i = 0; i < blocks; ++i) fastest = std::min(fastest, child.run_block({size}).measured_ns);
  return static_cast<double>(fastest);
}

void add_warnings(Measurement& time, double clock_cost_ns, double empty_loop_ns) {
  if (clock_cost_ns > 0.01 * time.median_ns() * static_cast<double>(time.number_per_run())) {
    time.info.warn(
        WarningCode::clock_overhead,
        "Reading the clock is over 1% of each sample. Raise the number of runs, or leave it to be "
        "chosen.");
  }
  // The same empty loop can run at half the speed in another place in memory. One that reads the
  // clock around each iteration takes as long anywhere.
  const bool reads_clock = empty_loop_ns > 0.5 * clock_cost_ns;
  if (time.min_ns() < (reads_clock ? 1.1 : 2.2) * empty_loop_ns) {
    time.info.warn(
        WarningCode::optimised_away,
        fmt::format("The statement takes about as long as an empty loop ({}), so it may have been "
                    "optimised away. {}",
                    duration(empty_loop_ns, 2), keep_advice));
  }
}

class RuntimeClock final : public Clock {
 public:
  RuntimeClock(Job job, const Conditions& conditions, const Sampling& sampling)
      : job_(std::move(job)), conditions_(conditions), sampling_(sampling) {}

  void add_process(Measurement& time) override {
    constexpr std::int64_t empty_runs = 20'000;
    TimedChild child(job_, conditions_);
    if (child.run_block({1}).is_on_gpu) {
      if (!gpu_) gpu_.emplace(conditions_.gpu, sampling_);
      const bool was_holding = gpu_->holds_stream();
      Measurement::Process process = gpu_->take_samples(child);
      // The earlier processes were timed the other way.
      if (gpu_->holds_stream() != was_holding) time.processes.clear();
      time.processes.push_back(std::move(process));
    } else {
      clock_cost_ns_ = std::max(fastest_of(child, 10, 1), 10.0);
      empty_loop_ns_ = fastest_of(child, 5, empty_runs) / empty_runs;
      child.end_loop();
      time.processes.push_back(take_samples(
          [&](std::int64_t size) { return child.run_block({size}); }, clock_cost_ns_, sampling_));
    }
    const std::set<std::string> loaded = mapped_code(child.process().id());
    child.end_loop();
    time.info = child.finish().info();
    time.info.absorb({.code_files = code_files_among(loaded, job_)});
  }

  void describe(Measurement& time) const override {
    if (gpu_) {
      gpu_->describe(time);
    } else {
      add_warnings(time, clock_cost_ns_, empty_loop_ns_);
    }
  }

 private:
  Job job_;
  const Conditions& conditions_;
  Sampling sampling_;
  double clock_cost_ns_ = 0;
  double empty_loop_ns_ = 0;
  std::optional<GpuClock> gpu_;
};

}  // namespace

std::unique_ptr<Clock> runtime_clock(Job job, const Conditions& conditions,
                                     const Sampling& sampling) {
  return std::make_unique<RuntimeClock>(std::move(job), conditions, sampling);
}

}  // namespace tallygrind::detail
