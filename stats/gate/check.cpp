#include "stats/gate/check.hpp"

#include <algorithm>

#include "stats/causes/recorded.hpp"
#include "stats/gate/judge.hpp"
#include "stats/gate/rules.hpp"
#include "stats/result/names.hpp"

namespace tallygrind::detail {
namespace {

using Kind = Finding::Kind;

/// `matched` holds, for each pair, the function patterns that found a function in it.
void report_unmatched(Comparison& comparison, const GateConfig& config, const Rules& rules,
                      const std::vector<Pair>& pairs,
                      const std::vector<std::set<std::string>>& matched) {
  for (const Rule& rule : config.rules) {
    Rule lenient = rules.general();
    lenient.allow.insert(lenient.allow.end(), rule.allow.begin(), rule.allow.end());
    std::vector<Pair> covered;
    std::set<std::string> found;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      if (!rules.applies(rule, pairs[i].name())) continue;
      covered.push_back(pairs[i]);
      found.insert(matched[i].begin(), matched[i].end());
    }
    if (covered.empty() && rule.match != "*") {
      add_finding(comparison.findings, lenient, Kind::unmatched_pattern,
                  fmt::format("The pattern \"{}\" matches no benchmark.{}", rule.match,
                              covers_any(rule.match, names_in(pairs, &Pair::name))
                                  ? " To reach its cases, end it with *."
                                  : ""));
    }
    if (std::ranges::none_of(covered, &Pair::is_counted)) continue;
    warn_of_unused_noise(comparison, covered, rule.noise);
    for (const auto& [pattern, limit] : rule.functions) {
      if (found.contains(pattern)) continue;
      add_finding(comparison.findings, lenient, Kind::unmatched_pattern,
                  fmt::format("The pattern \"{}\" matches no function in the new result; it may be "
                              "inlined, stripped, or noise.",
                              pattern));
    }
  }
}

}  // namespace

Comparison check_without_causes(const Result* before, const Result& after, const GateConfig& config,
                                const DiffOptions& options) {
  const Result nothing;
  const Result& old = before != nullptr ? *before : nothing;
  Comparison comparison{.options = with_renames(options, old, after, config.renamed),
                        .gated = true};
  const std::vector<Pair> pairs = pair_up(old, after, comparison.options.renamed);
  check_view(pairs, options);
  GateConfig whole = config;
  whole.rules.push_back({.noise = options.noise});
  const Rules rules(whole, names_in(pairs, &Pair::name));
  std::vector<std::set<std::string>> matched(pairs.size());
  bool any_applied = false;
  std::vector<Rule> own_rules(pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) own_rules[i] = rules.of(pairs[i].latest());
  add_diffs(comparison, pairs, own_rules);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    BenchmarkDiff& diff = comparison.benchmarks[i];
    any_applied = judge(pairs[i], own_rules[i], options, diff, matched[i]) || any_applied;
    // One message serves for a baseline that is missing altogether.
    if (before == nullptr) {
      std::erase_if(diff.findings,
                    [](const Finding& finding) { return finding.kind == Kind::added; });
    }
  }
  if (before == nullptr) {
    add_finding(comparison.findings, rules.general(), Kind::missing_baseline,
                "There is no baseline: the old file does not exist. Make it with --accept.");
  }
  if (before != nullptr ? !any_applied : pairs.empty()) {
    add_finding(comparison.findings, rules.general(), Kind::nothing_to_compare,
                "There is nothing to compare: no benchmark has a limit and figures on both sides.");
  }
  report_unmatched(comparison, whole, rules, pairs, matched);
  return comparison;
}

}  // namespace tallygrind::detail

namespace tallygrind {

Comparison check(const Result* before, const Result& after, const GateConfig& config,
                 const DiffOptions& options) {
  Comparison comparison = detail::check_without_causes(before, after, config, options);
  if (before != nullptr) detail::find_causes(comparison, *before, after, detail::Seen::what_ran);
  return comparison;
}

}  // namespace tallygrind
