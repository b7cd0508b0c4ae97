#include <algorithm>

#include "stats/compare/pairs.hpp"
#include "stats/history/creep.hpp"
#include "tools/cli/comparing.hpp"
#include "tools/cli/history.hpp"
#include "tools/cli/revisions.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class HistoryCheck : public HistoryCommand {
 public:
  Help help() const override {
    return {"history check", "[RESULT] --since REV",
            "Gate on all that has crept in since a release.\nWithout a RESULT, the figures that "
            "are recorded for HEAD are judged.",
            "tallygrind history check new.json --since v1.0 --limit 3%"};
  }

  std::vector<OptionGroup> options() override {
    OptionGroup history = history_options(Use::reading);
    history.options.insert(history.options.begin(),
                           {"--since", "REV", "The recorded commit to compare with", into(since_)});
    return {history, comparer_.gate_options(), comparer_.view_options(),
            comparer_.output_options()};
  }

  Exit run(const std::vector<std::string>& operands) override {
    require_operands(*this, operands, 0, 1);
    if (since_.empty()) throw UsageError("history check needs --since REV.");
    comparer_.prepare(true, operands);
    open();
    const std::string start = repository().resolve(since_);
    const std::string head = repository().resolve("HEAD");
    TwoResults results{
        {},
        operands.empty() ? recorded_at(head) : load(operands[0]),
        {{revision_of(repository(), since_, start), revision_of(repository(), "HEAD", head)}}};
    const detail::History history = read_from(start, head);
    std::vector<detail::Acceptance> unrecorded;
    const Points points =
        points_for(results.after, history, restarts_in(history, head, unrecorded));
    results.before = detail::result_at(points, branch().profiles());
    Comparison comparison = comparer_.compare(results);
    detail::doubt_other_toolchains(comparison, *results.before, results.after, comparer_.config());
    for (BenchmarkDiff& diff : comparison.benchmarks) {
      if (const auto found = points.find(diff.name);
          found != points.end() && found->second->commit != 0) {
        diff.notes.push_back(fmt::format(
            "It is compared with {}, since it was added, or a change to it was accepted, after {}.",
            repository().describe(history.commits[found->second->commit].id), since_));
      }
      for (Finding& finding : diff.findings) {
        finding.allowed = finding.allowed || finding.kind == Finding::Kind::added;
      }
    }
    detail::accept(comparison, unrecorded, comparer_.renamed(), results.after);
    return comparer_.deliver(comparison, results);
  }

 private:
  /// An acceptance, and the first recorded commit that has it.
  using Restart = std::pair<detail::Acceptance, std::uint32_t>;
  using Points = std::map<std::string, const detail::History::Point*>;

  /// The record that each benchmark is held to, unless its removal was accepted.
  Points points_for(const Result& latest, const detail::History& history,
                    const std::vector<Restart>& restarts) const {
    Points points;
    for (const detail::History::Series& series : history.benchmarks) {
      std::uint32_t accepted_at = 0;
      for (const auto& [acceptance, commit] : restarts) {
        if (acceptance.covers(series.name, comparer_.renamed(), latest)) {
          accepted_at = std::max(accepted_at, commit);
        }
      }
      if (const auto* const point = detail::reference_point(series, accepted_at)) {
        points[series.name] = point;
      } else if (detail::has_benchmark(latest, series.name)) {
        points[series.name] = &series.points.back();
      }
    }
    return points;
  }

  /// Without `head`, which must not be compared with itself.
  detail::History read_from(const std::string& start, const std::string& head) const {
    const std::string range = start + ".." + head;
    if (repository().is_cut_short(range)) {
      throw Error(
          fmt::format("this shallow clone lacks commits between {} and HEAD, so their figures and "
                      "acceptances cannot be found. Get them with `git fetch --unshallow`.",
                      since_));
    }
    std::vector<detail::History::Commit> commits = repository().line_of(range);
    if (!commits.empty()) commits.pop_back();
    commits.insert(commits.begin(), {start});
    detail::History history = branch().read(commits, comparer_.renamed());
    for (const std::string& warning : history.warnings) print_message("warning", warning);
    if (!history.commits.empty() && history.commits[0].id == start) return history;
    throw Error(
        fmt::format("{0} has no figures in the history. Record them with `tallygrind history "
                    "fill '{0}^!'`, or pass --fetch if the remote has them.",
                    since_));
  }

  Result recorded_at(const std::string& commit) const {
    const detail::History history = read(commit + "^!", comparer_.renamed());
    Points points;
    for (const detail::History::Series& series : history.benchmarks) {
      points[series.name] = &series.points.back();
    }
    return detail::result_at(points, branch().profiles());
  }

  std::vector<Restart> restarts_in(const detail::History& history, const std::string& head,
                                   std::vector<detail::Acceptance>& unrecorded) const {
    std::vector<Restart> restarts;
    for (detail::Acceptance& acceptance : repository().acceptances(history.commits[0].id, head)) {
      const auto first =
          std::ranges::partition_point(history.commits, [&](const detail::History::Commit& commit) {
            return !repository().is_ancestor(acceptance.commit.id, commit.id);
          });
      if (first == history.commits.end()) {
        unrecorded.push_back(std::move(acceptance));
      } else {
        restarts.emplace_back(std::move(acceptance),
                              static_cast<std::uint32_t>(first - history.commits.begin()));
      }
    }
    return restarts;
  }

  std::string since_;
  Comparer comparer_;
};

}  // namespace

std::unique_ptr<Subcommand> history_check_command() { return std::make_unique<HistoryCheck>(); }

}  // namespace tallygrind::cli
