#include <algorithm>
#include <numeric>
#include <tallygrind/measurement.hpp>
#include <utility>

#include "stats/time/quantile.hpp"

namespace tallygrind {

std::vector<double> Measurement::samples_ns() const {
  std::vector<double> samples;
  for (const Process& process : processes) {
    samples.insert(samples.end(), process.samples_ns.begin(), process.samples_ns.end());
  }
  return samples;
}

std::int64_t Measurement::number_per_run() const {
  if (processes.empty()) return 0;
  return std::ranges::min_element(processes, {}, &Process::number_per_run)->number_per_run;
}

std::vector<double> Measurement::process_medians_ns() const {
  std::vector<double> medians;
  medians.reserve(processes.size());
  for (const Process& process : processes) medians.push_back(detail::median(process.samples_ns));
  return medians;
}

double Measurement::min_ns() const { return detail::quantile(samples_ns(), 0); }
double Measurement::q1_ns() const { return detail::quantile(samples_ns(), 0.25); }
double Measurement::median_ns() const { return detail::median(samples_ns()); }
double Measurement::q3_ns() const { return detail::quantile(samples_ns(), 0.75); }

double Measurement::mean_ns() const {
  const std::vector<double> samples = samples_ns();
  if (samples.empty()) throw Error("the measurement has no samples");
  return std::accumulate(samples.begin(), samples.end(), 0.0) / static_cast<double>(samples.size());
}

int Measurement::significant_figures() const {
  const std::vector<double> samples = samples_ns();
  const double median = detail::median(samples);
  // A handful of samples cannot tell their own spread, and one process cannot tell how another
  // would fare.
  int most = processes.size() > 1 ? 4 : 3;
  if (samples.size() < 4) most = 2;
  double uncertainty = detail::median_uncertainty(samples);
  if (processes.size() > 1) {
    uncertainty = std::max(uncertainty, detail::median_uncertainty(process_medians_ns()));
  }
  if (uncertainty <= 0 || median <= 0) return most;
  // The last digit shown is the first uncertain one.
  const double digits = std::floor(std::log10(median)) - std::floor(std::log10(uncertainty)) + 1;
  return static_cast<int>(std::clamp<double>(digits, 1, most));
}

bool Measurement::is_noisy() const { return iqr_ns() > 0.1 * median_ns(); }

bool Measurement::is_gpu_time() const {
  return !processes.empty() && std::ranges::all_of(processes, [](const Process& process) {
    return !process.wall_ns.empty() && process.wall_ns.size() == process.samples_ns.size();
  });
}

Measurement Measurement::wall() const {
  Measurement wall = *this;
  if (!is_gpu_time()) return wall;
  for (Process& process : wall.processes) process.samples_ns = std::exchange(process.wall_ns, {});
  return wall;
}

double Measurement::launch_overhead_ns() const {
  std::vector<double> gaps = wall().samples_ns();
  std::ranges::transform(gaps, samples_ns(), gaps.begin(), std::minus());
  return detail::median(std::move(gaps));
}

}  // namespace tallygrind
