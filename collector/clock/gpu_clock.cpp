#include "collector/clock/gpu_clock.hpp"

#include <thread>
#include <utility>

#include "stats/text/numbers.hpp"
#include "stats/time/quantile.hpp"

namespace tallygrind::detail {
namespace {

/// More launches than this could fill the driver's queue while the stream is held.
constexpr std::int64_t longest_held_batch = 32;
constexpr double wanted_batch_ns = 1e6;
constexpr double longest_launch_ns = 1e5;

// The stopping rule. Its figures are nvbench's; it applies them to the standard deviation, which a
// short kernel never brings that low, and we to the uncertainty of the median.
constexpr std::size_t fewest_gpu_samples = 10;
constexpr double wanted_uncertainty = 0.005;
constexpr double longest_run_s = 15;

// As in nvbench, a sample is dropped if the clock was below this share of the rated one, and the
// card then gets a rest. One that stays slow for so many in a row is locked, or always hot.
constexpr double least_clock_share = 0.75;
constexpr std::chrono::milliseconds rest_after_throttling{50};
constexpr int most_throttled_in_a_row = 20;

}  // namespace

GpuClock::GpuClock(const GpuOptions& options, const Sampling& sampling)
    : sampling_(sampling),
      is_cold_(options.cache != GpuCache::hot && sampling.number.value_or(1) == 1),
      holds_stream_(!options.synchronises && sampling.number.value_or(1) <= longest_held_batch) {
  if (options.cache == GpuCache::cold && !is_cold_) {
    throw UsageError(
        "only the first run of a sample is cold. Leave the number of runs unset, or time with a "
        "hot cache.",
        {"number", "gpu_cache hot"});
  }
}

protocol::Request GpuClock::request(std::int64_t size) const {
  return {size, is_cold_, holds_stream_};
}

/// Gives the runs for each sample. Never holds the stream: loading a kernel may wait for it.
std::int64_t GpuClock::warm_up(TimedChild& child) const {
  child.run_block({1});
  const double run_ns = std::max(child.run_block({1}).event_ns, 1.0);
  if (is_cold_) return 1;
  return sampling_.number.value_or(static_cast<std::int64_t>(
      std::clamp<double>(wanted_batch_ns / run_ns, 1, longest_held_batch)));
}

bool GpuClock::has_enough(const std::vector<double>& samples_ns, double elapsed_s) const {
  if (sampling_.samples) return std::cmp_greater_equal(samples_ns.size(), *sampling_.samples);
  if (samples_ns.size() >= Sampling::most_samples) return true;
  if (elapsed_s < sampling_.min_run_time) return false;
  if (elapsed_s >= longest_run_s) return true;
  // Now and then: the GPU would idle, and its clock fall, while we sort.
  return samples_ns.size() % fewest_gpu_samples == 0 &&
         median_uncertainty(samples_ns) <= wanted_uncertainty * median(samples_ns);
}

bool GpuClock::drops(const protocol::Block& block) {
  // Without the hold the GPU idles between the stamps, which skews the clock that they give.
  if (!holds_stream_ || block.clock_mhz <= 0) return false;
  const bool is_slow = block.clock_mhz < least_clock_share * block.rated_mhz;
  if (!is_slow) throttled_in_a_row_ = 0;
  const double lost_s = throttled_in_a_row_ * static_cast<double>(block.total_ns) / 1e9;
  if (!is_slow || throttled_in_a_row_ == most_throttled_in_a_row || lost_s >= longest_run_s) {
    kept_slow_samples_ = kept_slow_samples_ || is_slow;
    clocks_mhz_.push_back(block.clock_mhz);
    return false;
  }
  ++throttled_in_a_row_;
  ++throttled_;
  std::this_thread::sleep_for(rest_after_throttling);
  return true;
}

void GpuClock::describe_clock(Info& info) const {
  if (clocks_mhz_.empty()) return;
  const auto [lowest, highest] = std::ranges::minmax(clocks_mhz_);
  info.context["gpu_measured_clock"] =
      fmt::format("SM {:.0f} MHz, from {:.0f} to {:.0f}", median(clocks_mhz_), lowest, highest);
  info.context["gpu_median_mhz"] = fmt::format("{:.0f}", median(clocks_mhz_));
  info.context["gpu_throttled_samples"] = std::to_string(throttled_);
  if (throttled_ == 0) return;
  info.warn(
      WarningCode::gpu_timing,
      fmt::format("The GPU ran below 75% of its rated clock in {}, which are left out.{}",
                  count_of(throttled_, "sample"),
                  kept_slow_samples_
                      ? " It did not recover, as when its clock is locked, so later ones are kept."
                      : ""));
}

Measurement::Process GpuClock::take_samples(TimedChild& child) {
  std::vector<double> empty(5);
  for (double& event_ns : empty) event_ns = child.run_block({1, false, holds_stream_}).event_ns;
  empty_block_ns_ = median(empty);
  child.end_loop();

  Measurement::Process process{warm_up(child)};
  const auto runs = static_cast<double>(process.number_per_run);
  double elapsed_s = 0;
  while (process.samples_ns.empty() || !has_enough(process.samples_ns, elapsed_s)) {
    const protocol::Block block = child.run_block(request(process.number_per_run));
    if (block.hold_expired) {
      hold_expired_ = true;
      holds_stream_ = false;
      process = {process.number_per_run};
      elapsed_s = 0;
      continue;
    }
    elapsed_s += static_cast<double>(block.total_ns) / 1e9;
    if (drops(block)) {
      elapsed_s += std::chrono::duration<double>(rest_after_throttling).count();
      continue;
    }
    process.samples_ns.push_back(block.event_ns / runs);
    process.wall_ns.push_back(static_cast<double>(block.measured_ns) / runs);
  }
  return process;
}

void GpuClock::describe(Measurement& time) const {
  describe_clock(time.info);
  time.info.context["gpu_timing"] =
      fmt::format("{}{}", is_cold_ ? "cold" : "hot", holds_stream_ ? "" : ", with launch latency");
  if (hold_expired_) {
    time.info.warn(
        WarningCode::gpu_timing,
        "The statement waits for the GPU, or takes over a second to queue its work, so its event "
        "time includes launch latency. Pass --gpu-sync to say that this is meant.");
  }
  if (time.median_ns() * static_cast<double>(time.number_per_run()) <= 1.1 * empty_block_ns_) {
    time.info.warn(
        WarningCode::gpu_timing,
        fmt::format("The event time is about that of no work at all ({}). Queue the work on the "
                    "stream that is given; events do not see streams of your own.",
                    duration(empty_block_ns_, 2)));
  }
  if (time.launch_overhead_ns() > std::max(longest_launch_ns, 0.1 * time.median_ns())) {
    time.info.warn(
        WarningCode::gpu_timing,
        fmt::format(
            "The wall time is {} more than the event time, which is much for a launch. Events "
            "miss the host's work, and work on streams of your own.",
            duration(time.launch_overhead_ns(), 2)));
  }
}

}  // namespace tallygrind::detail
