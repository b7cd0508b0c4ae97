#include "stats/history/creep.hpp"

#include <algorithm>

#include "stats/compare/pairs.hpp"
#include "stats/counts/events.hpp"
#include "stats/gate/check.hpp"
#include "stats/gate/judge.hpp"
#include "stats/history/reference.hpp"
#include "stats/result/conditions.hpp"
#include "stats/result/names.hpp"

namespace tallygrind::detail {
namespace {

bool differ_in_carried(const Context& before, const Context& after) {
  return before.contains(carried_key) && after.contains(carried_key) &&
         before.at(carried_key) != after.at(carried_key);
}

/// A fall too, since it would leave room for a rise.
bool has_moved(const BenchmarkDiff& diff, const Rule& rule) {
  const auto fails = [](const Finding& finding) {
    return finding.kind == Finding::Kind::regression && !finding.allowed;
  };
  if (std::ranges::any_of(diff.findings, fails)) return true;
  if (diff.events.empty()) return false;
  const Change change = diff.events[0].judged();
  return exceeds({change.before, change.after, -change.delta}, rule.limit.value_or(usual_limit));
}

/// Counts from two toolchains say nothing about the code, whether they rose or not. Nor does a
/// change in a benchmark that may have been edited.
void doubt_other_conditions(BenchmarkDiff& diff, const Pair& pair, const Rule& rule) {
  if (!pair.is_counted()) return;
  std::string change = toolchain_change(toolchain_of(*pair.before), toolchain_of(*pair.after));
  if (!change.empty()) {
    change.insert(0, "another toolchain: ");
  } else if (differ_in_carried(pair.before->info.context, pair.after->info.context) &&
             has_moved(diff, rule)) {
    change = "other carried files, so its change may come from an edit to the benchmark";
  } else {
    return;
  }
  diff.acceptance.clear();
  diff.verdict = Verdict::inconclusive;
  std::erase_if(diff.findings,
                [](const Finding& finding) { return finding.kind == Finding::Kind::regression; });
  add_finding(diff.findings, rule, Finding::Kind::inconclusive,
              fmt::format("It was recorded with {}. Measure the old commits "
                          "anew with `tallygrind history fill --again`.",
                          change));
}

}  // namespace

Result last_records(const History& history, const History::ReadProfiles& read) {
  PointsByName points;
  for (const History::Series& series : history.benchmarks) {
    points[series.name] = &series.points.back();
  }
  return result_at(points, read);
}

Creep check_creep(const Stretch& stretch, const Result& latest, const GateConfig& config,
                  const DiffOptions& view) {
  const History& history = stretch.history;
  const std::vector<std::string> latest_names = benchmark_names(latest);
  const Rules rules(config, latest_names);
  const References finder(stretch, rules, latest_names);
  std::map<std::string, Reference> references;
  PointsByName points;
  for (const History::Series& series : history.benchmarks) {
    const Reference& reference = references[series.name] = finder.of(series);
    if (reference.point != nullptr) points[series.name] = reference.point;
  }
  Result before = result_at(points, stretch.read);
  GateConfig lenient = config;
  lenient.rules.push_back({.allow = {Finding::Kind::added}});
  Comparison comparison = check_without_causes(before, latest, lenient, view);
  const std::vector<Pair> pairs = pair_up(before, latest, comparison.options.renamed);
  std::set<std::string> held_to_later;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (pairs[i].before == nullptr) continue;
    BenchmarkDiff& diff = comparison.benchmarks.at(i);
    const auto& [point, credit] = references.at(pairs[i].before->info.name);
    if (point->commit != 0) {
      held_to_later.insert(pairs[i].before->info.name);
      const History::Commit& commit = history.commits[point->commit];
      diff.notes.push_back(
          fmt::format("It is compared with {} {}, since it was added, or a change to it was "
                      "accepted, after the old commit.",
                      commit.id.substr(0, 10), commit.subject));
    }
    AcceptedCost cost;
    accept(diff, credit, [&](const Acceptance& acceptance) -> const AcceptedCost& {
      return cost = finder.cost_at(acceptance);
    });
    doubt_other_conditions(diff, pairs[i], rules.of(pairs[i].latest()));
  }
  return {std::move(comparison), std::move(before), std::move(held_to_later)};
}

}  // namespace tallygrind::detail
