#include "stats/time/rank_test.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "stats/time/quantile.hpp"

namespace tallygrind::detail {
namespace {

constexpr double significance = 0.05;
constexpr std::size_t fewest_processes = 3;
constexpr std::size_t most_processes = 1000;
/// Beyond this the ways to interleave two samples no longer fit a double exactly, and the normal
/// approximation is good.
constexpr std::size_t most_for_exact = 50;

/// The distribution of U, the number of pairs in which the second sample is the larger, when both
/// come from one population. Ties are taken as absent, which makes the test a little cautious.
class NullDistribution {
 public:
  NullDistribution(std::size_t n, std::size_t m)
      : mean_(static_cast<double>(n * m) / 2),
        deviation_(std::sqrt(static_cast<double>(n * m * (n + m + 1)) / 12)) {
    if (n + m > most_for_exact) return;
    // The coefficients of the Gaussian binomial: the product of (1 - q^(m+i)) / (1 - q^i).
    std::vector<double> ways(n * m + 1);
    ways[0] = 1;
    for (std::size_t i = 1; i <= n; ++i) {
      for (std::size_t u = n * m; u >= m + i; --u) ways[u] -= ways[u - m - i];
      for (std::size_t u = i; u <= n * m; ++u) ways[u] += ways[u - i];
    }
    cumulative_.resize(ways.size());
    std::partial_sum(ways.begin(), ways.end(), cumulative_.begin());
  }

  double two_sided_p(std::size_t u) const {
    if (!cumulative_.empty()) return std::min(1.0, 2 * cumulative_[u] / cumulative_.back());
    return std::min(1.0, std::erfc((mean_ - static_cast<double>(u) - 0.5) /
                                   (deviation_ * std::numbers::sqrt2)));
  }

 private:
  double mean_;
  double deviation_;
  std::vector<double> cumulative_;
};

/// Logarithms, so that differences are ratios. Thinned evenly, since every pair is looked at.
std::vector<double> log_medians(std::vector<double> medians) {
  std::ranges::sort(medians);
  const std::size_t kept = std::min(medians.size(), most_processes);
  std::vector<double> logs;
  logs.reserve(kept);
  for (std::size_t i = 0; i < kept; ++i) {
    logs.push_back(std::log(std::max(medians[(2 * i + 1) * medians.size() / (2 * kept)], 1e-6)));
  }
  return logs;
}

}  // namespace

TimeChange compare_times(const Measurement& before, const Measurement& after) {
  const std::vector<double> old_medians = before.process_medians_ns();
  const std::vector<double> new_medians = after.process_medians_ns();
  TimeChange change{.median_ns = {median(old_medians), median(new_medians)},
                    .processes_before = old_medians.size(),
                    .processes_after = new_medians.size()};
  change.median_ns.delta = change.median_ns.after - change.median_ns.before;

  const std::vector<double> old_logs = log_medians(old_medians);
  const std::vector<double> new_logs = log_medians(new_medians);
  std::vector<double> shifts;
  for (const double from : old_logs) {
    for (const double to : new_logs) shifts.push_back(to - from);
  }
  std::ranges::sort(shifts);
  change.estimate = std::expm1(median(shifts));

  const NullDistribution null(old_logs.size(), new_logs.size());
  if (std::min(old_logs.size(), new_logs.size()) < fewest_processes ||
      null.two_sided_p(0) > significance) {
    return change;
  }
  std::size_t critical = 0;
  while (null.two_sided_p(critical + 1) <= significance) ++critical;
  change.low = std::expm1(shifts[critical]);
  change.high = std::expm1(shifts[shifts.size() - 1 - critical]);

  // A tie counts against whichever side leads, so the test and the interval always agree.
  const auto slower = std::ranges::count_if(shifts, [](double shift) { return shift > 0; });
  const auto faster = std::ranges::count_if(shifts, [](double shift) { return shift < 0; });
  change.p_value =
      null.two_sided_p(shifts.size() - static_cast<std::size_t>(std::max(slower, faster)));
  change.verdict = Verdict::unchanged;
  if (change.p_value <= significance) {
    change.verdict = slower > faster ? Verdict::regressed : Verdict::improved;
  }
  return change;
}

}  // namespace tallygrind::detail
