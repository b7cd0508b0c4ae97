#pragma once

#include "collector/clock/sampling.hpp"
#include "collector/clock/timed_child.hpp"

namespace tallygrind::detail {

/// Takes paired samples of event and wall time, from one process after another.
class GpuClock {
 public:
  GpuClock(const GpuOptions& options, const Sampling& sampling);

  /// `child` is still in its empty loop, and is left in the statement's.
  Measurement::Process take_samples(TimedChild& child);
  /// False from the first time that the statement is seen to wait for the GPU.
  bool holds_stream() const { return holds_stream_; }
  /// Adds the mode and any warnings.
  void describe(Measurement& time) const;

 private:
  /// Whether the card was throttled during it.
  bool drops(const protocol::Block& block);
  void describe_clock(Info& info) const;
  protocol::Request request(std::int64_t size) const;
  std::int64_t warm_up(TimedChild& child) const;
  bool has_enough(const std::vector<double>& samples_ns, double elapsed_s) const;

  Sampling sampling_;
  bool is_cold_;
  bool holds_stream_;
  bool hold_expired_ = false;
  std::vector<double> clocks_mhz_;
  std::int64_t throttled_ = 0;
  int throttled_in_a_row_ = 0;
  bool kept_slow_samples_ = false;
  double empty_block_ns_ = 0;
};

}  // namespace tallygrind::detail
