#pragma once

#include <cstdint>
#include <tallygrind/info.hpp>
#include <tallygrind/printing.hpp>

namespace tallygrind {

/// Wall time of a statement, or for work on a GPU the time between two CUDA events. All times are
/// nanoseconds for one run of it, the loop included.
struct Measurement {
  /// The timings from one process. Processes differ more than the samples within one do.
  struct Process {
    /// How many runs of the statement each sample is the mean of.
    std::int64_t number_per_run = 1;
    std::vector<double> samples_ns{};
    /// For work on a GPU: the synchronised wall time of each sample.
    std::vector<double> wall_ns{};
    bool operator==(const Process&) const = default;
  };

  Info info{};
  std::vector<Process> processes{};

  /// Of all processes together, in the order taken.
  std::vector<double> samples_ns() const;
  /// The smallest of any process.
  std::int64_t number_per_run() const;
  std::vector<double> process_medians_ns() const;

  /// Each of these throws `Error` if there are no samples.
  double min_ns() const;
  double mean_ns() const;
  double q1_ns() const;
  double median_ns() const;
  double q3_ns() const;
  double iqr_ns() const { return q3_ns() - q1_ns(); }
  /// How many digits of the median the samples support: 1 to 4.
  int significant_figures() const;
  /// Whether the interquartile range is over 10% of the median.
  bool is_noisy() const;

  bool is_gpu_time() const;
  /// Of GPU time, the wall time of the same runs; of any other, itself.
  Measurement wall() const;
  /// The median gap between a sample's wall time and its event time; 0 unless it is GPU time.
  double launch_overhead_ns() const;

  bool operator==(const Measurement&) const = default;
};

std::string to_string(const Measurement& measurement);
template <>
inline constexpr bool detail::is_printable<Measurement> = true;

}  // namespace tallygrind
