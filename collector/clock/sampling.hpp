#pragma once

#include <functional>
#include <optional>
#include <tallygrind/measurement.hpp>
#include <tallygrind/options.hpp>

#include "collector/protocol.hpp"

namespace tallygrind::detail {

/// Runs the statement so many times.
using RunBlock = std::function<protocol::Block(std::int64_t)>;

/// When to stop taking samples.
struct Sampling {
  static constexpr std::size_t most_samples = 10'000;

  std::optional<std::int64_t> number{};
  double min_run_time = 0;
  double max_run_time = 0;
  /// Between the two times, stops once IQR / median is below this.
  double threshold = 0;
  /// Overrides the times and the threshold.
  std::optional<std::int64_t> samples{};
  int repeats = 1;

  /// Each throws `UsageError` if an option is out of range.
  static Sampling once(std::int64_t number);
  static Sampling blocked(const BlockedOptions& options);
  static Sampling adaptive(const AdaptiveOptions& options);
};

/// Warms up, finds a block size at which `clock_cost_ns` is negligible, and samples.
Measurement::Process take_samples(const RunBlock& run_block, double clock_cost_ns,
                                  const Sampling& sampling);

}  // namespace tallygrind::detail
