#include <algorithm>
#include <ranges>

#include "collector/git/acceptances.hpp"
#include "collector/git/history_branch.hpp"
#include "harness/revisions/pricing.hpp"
#include "stats/gate/check.hpp"
#include "stats/gate/rules.hpp"
#include "stats/history/creep.hpp"
#include "stats/history/gate_view.hpp"
#include "stats/report/history_report.hpp"
#include "stats/result/names.hpp"

namespace tallygrind::detail {
namespace {

/// Leaves out the benchmarks that no filter covers, and the rules that are for those alone.
GateConfig apply_filters(const RevisionOptions& options, History& history, Result& latest) {
  GateConfig config = options.gate;
  if (options.filters.empty()) return config;
  std::vector<std::string> names = benchmark_names(latest);
  for (const History::Series& series : history.benchmarks) names.push_back(series.name);
  require_each_to_cover(options.filters, names, "benchmark");
  const Rules rules(config, names);
  std::erase_if(config.rules, [&](const Rule& rule) {
    return covers_any(rule.match, names) && std::ranges::none_of(names, [&](const auto& name) {
             return rules.applies(rule, name) && is_covered(options.filters, name);
           });
  });
  std::erase_if(history.benchmarks, [&](const History::Series& series) {
    return !is_covered(options.filters, series.name);
  });
  std::erase_if(latest.benchmarks, [&](const Benchmark& benchmark) {
    return !is_covered(options.filters, benchmark.info.name);
  });
  return config;
}

class HistoryReader {
 public:
  explicit HistoryReader(const RevisionOptions& options) : options_(options) {
    if (options.uses_remote) branch_.fetch();
  }

  History with_steps(const std::string& range) const {
    constexpr std::size_t most_explained = 5000;
    History history = read_range(range, true);
    Result nothing;
    const GateConfig config = apply_filters(options_, history, nothing);
    see_as_the_gate_does(history, config, branch_.profiles());
    history.find_steps(config);
    history.explain_steps(config, branch_.profiles(), most_explained);
    price_latest(history, config);
    return history;
  }

  Compared check_since(std::optional<Result> given, const std::string& since) const {
    const std::string start = repository_.resolve(since);
    const std::string head = repository_.resolve("HEAD");
    if (given && !options_.recipe.carry.empty()) {
      stamp(*given,
            carried_from_working_tree(repository_, options_.recipe, TreeFiles::Untracked::left_out)
                .value());
    }
    Result latest = given ? std::move(*given)
                          : last_records(read_range(head + "^!", false), branch_.profiles());
    Stretch stretch = read_stretch(since, start, head);
    const GateConfig config = apply_filters(options_, stretch.history, latest);
    if (!stretch.acceptances.empty()) see_as_the_gate_does(stretch.history, config, stretch.read);
    Creep creep = check_creep(stretch, latest, config, options_.view);
    creep.comparison.revisions = {revision_of(repository_, since, start),
                                  revision_of(repository_, "HEAD", head)};
    Compared compared{std::move(creep.comparison), std::move(creep.before), std::move(latest)};
    price_records(compared, repository_, start, head, options_.recipe,
                  [&](const std::string& name) { return !creep.held_to_later.contains(name); });
    return compared;
  }

 private:
  History read(const std::vector<History::Commit>& commits) const {
    History history = branch_.read(commits, options_.gate.renamed);
    for (const std::string& warning : history.warnings) notify(options_, "warning", warning);
    return history;
  }

  void price_latest(History& history, const GateConfig& config) const {
    constexpr std::size_t most_commits = 20;
    const auto moves = history.moves();
    for (const auto& [commit, own] : moves | std::views::take(most_commits)) {
      BothSides<PointsByName> points;
      const auto since = [](const History::Move& move) {
        return move.series->points[move.step->point - 1].commit;
      };
      for (const History::Move& move : own) {
        if (since(move) != since(own[0]) || move.step->functions.empty()) continue;
        points[0][move.series->name] = &move.series->points[move.step->point - 1];
        points[1][move.series->name] = &move.series->points[move.step->point];
      }
      if (points[0].empty()) continue;
      Compared compared{.before = result_at(points[0], branch_.profiles()),
                        .after = result_at(points[1], branch_.profiles())};
      Comparison& comparison = compared.comparison =
          check_without_causes(compared.before, compared.after, {config.rules});
      comparison.warnings.clear();
      const History::Commit& new_side = history.commits[commit];
      price_records(compared, repository_, history.commits[since(own[0])].id, new_side.id,
                    options_.recipe);
      // A step is told of, not judged.
      for (BenchmarkDiff& diff : comparison.benchmarks) diff.findings.clear();
      comparison.revisions = {{}, {new_side.id, {{new_side.id, new_side.subject}}}};
      history.priced.emplace(commit, std::move(comparison));
    }
  }

  History read_range(const std::string& range, bool with_lead_in) const {
    std::vector<History::Commit> line = repository_.line_of(range);
    const std::string parent =
        with_lead_in && !line.empty()
            ? repository_.try_asking({"rev-parse", "--verify", "--quiet", line[0].id + "^"})
            : "";
    if (!parent.empty()) line.insert(line.begin(), repository_.line_of(parent + "^!").at(0));
    History history = read(line);
    history.has_lead_in = !history.commits.empty() && history.commits[0].id == parent;
    std::erase_if(history.benchmarks, [&](const History::Series& series) {
      return history.has_lead_in && series.points.back().commit == 0;
    });
    if (repository_.is_cut_short(range)) {
      notify(options_, "warning",
             "This is a shallow clone, so earlier commits are left out. `git fetch --unshallow` "
             "gets them.");
    }
    if (!history.benchmarks.empty()) return history;
    throw Error(fmt::format("the branch {} has no figures for the commits of {}. Record some with "
                            "`tallygrind history fill`, or fetch them if {} has them.",
                            options_.branch, range, options_.remote),
                {"fetch"});
  }

  Stretch read_stretch(const std::string& since, const std::string& start,
                       const std::string& head) const {
    const std::string range = start + ".." + head;
    if (repository_.is_cut_short(range)) {
      throw Error(
          fmt::format("this shallow clone lacks commits between {} and HEAD, so their figures and "
                      "acceptances cannot be found. Get them with `git fetch --unshallow`.",
                      since));
    }
    std::vector<History::Commit> line = repository_.line_of(range);
    line.insert(line.begin(), {start});
    History history = read({line.begin(), std::max(line.end() - 1, line.begin() + 1)});
    if (history.commits.empty() || history.commits[0].id != start) {
      throw Error(fmt::format("{0} has no figures in the history. Record them with `tallygrind "
                              "history fill '{0}^!'`, or fetch them if the remote has them.",
                              since),
                  {"fetch"});
    }
    return {std::move(line), std::move(history), acceptances_between(repository_, start, head),
            branch_.profiles()};
  }

  const RevisionOptions& options_;
  Repository repository_;
  HistoryBranch branch_{repository_, options_.branch, options_.remote};
};

}  // namespace
}  // namespace tallygrind::detail

namespace tallygrind {

Compared history_check(std::optional<Result> latest, const std::string& since,
                       const RevisionOptions& options) {
  return detail::HistoryReader(options).check_since(std::move(latest), since);
}

std::function<std::string(const ReportOptions&)> history_show(const std::string& range,
                                                              const RevisionOptions& options) {
  return [history = detail::HistoryReader(options).with_steps(range)](const ReportOptions& how) {
    return detail::history_report(history, how);
  };
}

}  // namespace tallygrind
