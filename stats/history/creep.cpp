#include "stats/history/creep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "stats/compare/pairs.hpp"
#include "stats/gate/judge.hpp"
#include "stats/gate/rules.hpp"

namespace tallygrind::detail {

const History::Point* reference_point(const History::Series& series, std::uint32_t accepted_at) {
  const History::Point& first = series.points.front();
  const auto accepted =
      std::ranges::lower_bound(series.points, accepted_at, {}, &History::Point::commit);
  if (accepted == series.points.end()) return nullptr;
  // What has been given back of an accepted rise, as by a revert, cannot be spent again.
  const History::Point* lowest = &*accepted;
  for (const History::Point& later : std::span(accepted, series.points.end())) {
    if (later.toolchain == accepted->toolchain && later.value < lowest->value) lowest = &later;
  }
  if (accepted->toolchain != first.toolchain) return lowest;
  if (accepted->value <= first.value) return &*accepted;
  return lowest->value <= first.value ? &first : lowest;
}

Result result_at(const std::map<std::string, const History::Point*>& points,
                 const History::ReadProfiles& read) {
  std::vector<std::string> hashes;
  hashes.reserve(points.size());
  for (const auto& [name, point] : points) hashes.push_back(point->profile());
  const std::vector<std::string> texts = read(hashes);
  Result result;
  for (const auto& [name, point] : points) {
    const std::size_t next = result.benchmarks.size();
    result.benchmarks.emplace_back(parse_profile(hashes[next], texts.at(next))).info.name = name;
  }
  return result;
}

void doubt_other_toolchains(Comparison& comparison, const Result& before, const Result& after,
                            const GateConfig& config) {
  const std::vector<Pair> pairs = pair_up(before, after, comparison.options.renamed);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (!pairs[i].is_counted()) continue;
    const std::string change =
        toolchain_change(toolchain_of(*pairs[i].before), toolchain_of(*pairs[i].after));
    if (change.empty()) continue;
    BenchmarkDiff& diff = comparison.benchmarks.at(i);
    diff.verdict = Verdict::inconclusive;
    std::erase_if(diff.findings,
                  [](const Finding& finding) { return finding.kind == Finding::Kind::regression; });
    add_finding(diff.findings, rule_for(config, pairs[i].latest()), Finding::Kind::inconclusive,
                fmt::format("It was recorded with another toolchain: {}. Measure the old commits "
                            "anew with `tallygrind history fill --again`.",
                            change));
  }
}

}  // namespace tallygrind::detail
