#include "stats/history/creep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "stats/compare/pairs.hpp"
#include "stats/gate/judge.hpp"
#include "stats/gate/rules.hpp"

namespace tallygrind::detail {

Result reference_for(const Result& latest, const History& history,
                     const std::function<std::size_t(const std::string&)>& restart_of,
                     const History::ReadProfiles& read) {
  std::set<std::string> names;
  for (const Benchmark& benchmark : latest.benchmarks) names.insert(benchmark.info.name);
  std::vector<std::string> hashes;
  std::vector<std::string> kept;
  for (const History::Series& series : history.benchmarks) {
    const bool is_current = series.points.back().commit + 1 == history.commits.size();
    if (!is_current && !names.contains(series.name)) continue;
    kept.push_back(series.name);
    const auto first = std::ranges::lower_bound(series.points, restart_of(series.name), {},
                                                &History::Point::commit);
    hashes.push_back((first != series.points.end() ? *first : series.points.back()).profile());
  }
  const std::vector<std::string> texts = read(hashes);
  Result reference;
  for (std::size_t i = 0; i < hashes.size(); ++i) {
    reference.benchmarks.push_back(parse_profile(hashes[i], texts.at(i)));
    reference.benchmarks.back().info.name = kept[i];
  }
  return reference;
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
