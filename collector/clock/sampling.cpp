#include "collector/clock/sampling.hpp"

#include <algorithm>
#include <utility>

#include "collector/system/range.hpp"

namespace tallygrind::detail {
namespace {

constexpr double second = 1e9;
/// Quartiles need this many, and a slow statement gets up to two seconds to supply them.
constexpr std::size_t fewest_samples = 4;

std::int64_t find_block_size(const RunBlock& run_block, double clock_cost_ns, double min_run_time) {
  // The clock is then 0.01% of a block, and a run has about a thousand blocks at most.
  const double wanted_ns = std::max(1e4 * clock_cost_ns, min_run_time * second / 1000);
  std::int64_t size = 1;
  for (; size < 1'000'000'000; size *= 10) {
    const auto run = [&] { return static_cast<double>(run_block(size).total_ns); };
    const double elapsed = run();
    // Once more, in case it was only the scheduler that made the block long.
    if (elapsed >= wanted_ns && (elapsed > 0.1 * second || run() >= wanted_ns)) break;
  }
  return size;
}

bool has_enough(const Measurement& so_far, double elapsed_s, const Sampling& sampling) {
  const std::size_t samples = so_far.processes[0].samples_ns.size();
  if (sampling.samples) return std::cmp_greater_equal(samples, *sampling.samples);
  if (samples >= Sampling::most_samples) return true;
  if (elapsed_s < sampling.min_run_time) return false;
  if (samples < fewest_samples) return elapsed_s >= std::max(2.0, sampling.max_run_time);
  return elapsed_s >= sampling.max_run_time ||
         so_far.iqr_ns() < sampling.threshold * so_far.median_ns();
}

Sampling validated(const Sampling& sampling) {
  require_range("the number of iterations", static_cast<double>(sampling.number.value_or(1)), 1,
                1e15);
  require_range("the number of samples", static_cast<double>(sampling.samples.value_or(1)), 1,
                Sampling::most_samples);
  require_range("the minimum run time", sampling.min_run_time, 0, 1e6);
  require_range("the maximum run time", sampling.max_run_time, sampling.min_run_time, 1e6);
  require_range("the threshold", sampling.threshold, 0, 1);
  require_range("the number of repeats", sampling.repeats, 1, 10'000);
  return sampling;
}

}  // namespace

Sampling Sampling::once(std::int64_t number) { return validated({.number = number, .samples = 1}); }

Sampling Sampling::blocked(const BlockedOptions& options) {
  return validated({.number = options.number,
                    .min_run_time = options.min_run_time,
                    .max_run_time = options.min_run_time,
                    .samples = options.samples,
                    .repeats = options.repeats});
}

Sampling Sampling::adaptive(const AdaptiveOptions& options) {
  return validated({.min_run_time = options.min_run_time,
                    .max_run_time = options.max_run_time,
                    .threshold = options.threshold,
                    .repeats = options.repeats});
}

Measurement::Process take_samples(const RunBlock& run_block, double clock_cost_ns,
                                  const Sampling& sampling) {
  run_block(std::max<std::int64_t>(sampling.number.value_or(1) / 100, 1));
  const std::int64_t size = sampling.number
                                ? *sampling.number
                                : find_block_size(run_block, clock_cost_ns, sampling.min_run_time);
  Measurement so_far{.processes = {{size}}};
  double elapsed_s = 0;
  do {
    const protocol::Block block = run_block(size);
    elapsed_s += static_cast<double>(block.total_ns) / second;
    so_far.processes[0].samples_ns.push_back(static_cast<double>(block.measured_ns) /
                                             static_cast<double>(size));
  } while (!has_enough(so_far, elapsed_s, sampling));
  return std::move(so_far.processes[0]);
}

}  // namespace tallygrind::detail
