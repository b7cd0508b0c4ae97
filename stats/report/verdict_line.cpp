#include "stats/report/verdict_line.hpp"

#include <algorithm>
#include <array>

#include "stats/compare/cycle_reasons.hpp"
#include "stats/report/wording.hpp"

namespace tallygrind::detail {
namespace {

std::string verdict_line(const Comparison& comparison) {
  if (const auto& commit = comparison.first_bad_commit) {
    return fmt::format("First commit {}: {} {}",
                       comparison.seeks_improvement ? "with the improvement" : "over the limit",
                       commit->id, commit->subject);
  }
  std::map<std::pair<int, std::string_view>, std::int64_t> counts;
  for (const BenchmarkDiff& diff : comparison.benchmarks) {
    using enum Verdict;
    constexpr std::array order{failed, regressed, improved, inconclusive,
                               added,  removed,   unchanged};
    ++counts[{static_cast<int>(std::ranges::find(order, diff.verdict) - order.begin()),
              shown_verdict(diff, comparison.gated)}];
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [kind, count] : counts) {
    parts.push_back(fmt::format("{} {}", grouped(count), kind.second));
  }
  std::string tally = parts.empty() ? "no benchmarks" : join(parts, ", ");
  if (const auto noisy =
          std::ranges::count_if(comparison.benchmarks, &BenchmarkDiff::has_rise_in_noise)) {
    tally += fmt::format("; {} rose much in noisy symbols, which no limit sees", grouped(noisy));
  }
  const auto& diffs = comparison.benchmarks;
  if (const auto disagreeing = std::ranges::count_if(diffs, cycles_disagree); disagreeing != 0) {
    tally += diffs.size() == 1
                 ? "; instructions and cycles disagree: " + cycles_against_instructions(diffs[0])
                 : fmt::format("; instructions and cycles disagree in {}", grouped(disagreeing));
  }
  if (std::ranges::count(comparison.findings, Finding::Kind::broken_base, &Finding::kind) != 0) {
    tally = "the old side is broken, so nothing was compared";
  }
  if (!comparison.gated) return fmt::format("Result: {}.", tally);
  return fmt::format("Gate {}: {}.", comparison.passed() ? "passed" : "FAILED", tally);
}

}  // namespace

Document::Title verdict_of(const Comparison& comparison) {
  if (!comparison.gated) return {verdict_line(comparison)};
  return {verdict_line(comparison), comparison.passed() ? Tone::good : Tone::bad};
}

}  // namespace tallygrind::detail
