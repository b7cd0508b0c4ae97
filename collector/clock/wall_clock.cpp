#include "collector/clock/wall_clock.hpp"

#include "collector/clock/gpu_clock.hpp"
#include "stats/counts/advice.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

double fastest_of(TimedChild& child, int blocks, std::int64_t size) {
  std::int64_t fastest = INT64_MAX;
  for (int i = 0; i < blocks; ++i) fastest = std::min(fastest, child.run_block({size}).measured_ns);
  return static_cast<double>(fastest);
}

void add_warnings(Measurement& time, double clock_cost_ns, double empty_loop_ns) {
  std::vector<std::string>& warnings = time.info.warnings;
  if (clock_cost_ns > 0.01 * time.median_ns() * static_cast<double>(time.number_per_run())) {
    warnings.emplace_back(
        "Reading the clock is over 1% of each sample. Raise the number of runs, or leave it to be "
        "chosen.");
  }
  // The same empty loop can run at half the speed in another place in memory.
  if (time.min_ns() < 2.2 * empty_loop_ns) {
    warnings.push_back(
        fmt::format("The statement takes about as long as an empty loop ({}), so it may have been "
                    "optimised away. {}",
                    duration(empty_loop_ns, 2), keep_advice));
  }
}

}  // namespace

void warn_if_noisy(Measurement& time) {
  if (time.is_noisy()) {
    time.info.warnings.push_back(fmt::format(
        "The interquartile range is {} of the median, over 10%: the machine or the statement "
        "fluctuates. Raise --min-run-time, quiet the machine, or count instructions.",
        share(time.iqr_ns() / time.median_ns())));
  }
}

Measurement measure_time(const Launch& launch, const Sampling& sampling, const Order& order) {
  constexpr std::int64_t empty_runs = 20'000;
  Measurement time;
  double clock_cost_ns = 0;
  double empty_loop_ns = 0;
  std::optional<GpuClock> gpu;
  while (std::ssize(time.processes) < sampling.repeats) {
    launch.report_progress("timing", static_cast<int>(time.processes.size()), sampling.repeats);
    TimedChild child(launch, order);
    if (child.run_block({1}).is_on_gpu) {
      if (!gpu) gpu.emplace(launch.gpu, sampling);
      const bool was_holding = gpu->holds_stream();
      Measurement::Process process = gpu->take_samples(child);
      // The earlier processes were timed the other way.
      if (gpu->holds_stream() != was_holding) time.processes.clear();
      time.processes.push_back(std::move(process));
    } else {
      clock_cost_ns = std::max(fastest_of(child, 10, 1), 10.0);
      empty_loop_ns = fastest_of(child, 5, empty_runs) / empty_runs;
      child.end_loop();
      time.processes.push_back(take_samples(
          [&](std::int64_t size) { return child.run_block({size}); }, clock_cost_ns, sampling));
    }
    child.end_loop();
    time.info = child.finish().info();
  }
  if (gpu) {
    gpu->describe(time);
  } else {
    add_warnings(time, clock_cost_ns, empty_loop_ns);
  }
  warn_if_noisy(time);
  return time;
}

}  // namespace tallygrind::detail
