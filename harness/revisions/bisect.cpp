#include <algorithm>

#include "collector/git/acceptances.hpp"
#include "collector/git/bisection.hpp"
#include "harness/revisions/accepted_costs.hpp"
#include "harness/revisions/pricing.hpp"
#include "stats/gate/check.hpp"
#include "stats/gate/first_bad.hpp"

namespace tallygrind::detail {
namespace {

/// Judges commits against the good one, which stays built in a worktree of its own.
class Search {
 public:
  Search(const std::string& good, const std::string& bad, const RevisionOptions& options)
      : options_(options),
        good_(repository_.resolve(good)),
        bad_(repository_.resolve(bad)),
        good_side_(trees_->add(good_), good),
        tried_tree_(trees_->add(bad_)) {
    workshop_.carry(carried_from(*trees_, bad_, options.recipe));
    good_side_.is_older = true;
    if (options.honours_acceptances) acceptances_ = acceptances_between(repository_, good_, bad_);
  }

  Compared run() && {
    workshop_.build(good_side_);
    before_ = workshop_.measure(good_side_);
    find_the_sought();
    const std::vector<std::string> suspects = detail::bisect(
        tried_tree_, good_, bad_, [&](const std::string& commit) { return judge(commit); });
    if (suspects.size() != 1) {
      std::string list;
      for (const std::string& commit : suspects) list += "\n  " + repository_.describe(commit);
      throw Error("commits that had to be skipped hide the one that is sought. It is one of:" +
                  list);
    }
    return explain(suspects[0]);
  }

 private:
  void find_the_sought() {
    const Comparison& ends = compare(bad_);
    const Comparison judged = as_judged(bad_);
    for (const BenchmarkDiff& diff : judged.benchmarks) {
      const auto regresses = [](const Finding& finding) {
        return finding.kind == Finding::Kind::regression && !finding.allowed;
      };
      if (std::ranges::any_of(diff.findings, regresses)) sought_.push_back(diff.name);
    }
    if (!sought_.empty()) return;
    if (!judged.passed()) {
      throw Error(fmt::format("{} cannot be judged against {}.\n\n{}", repository_.describe(bad_),
                              good_side_.label(), ends));
    }
    throw Error(fmt::format(
        "{} is not {} the limit against {}, so there is nothing to find. Is the limit right?\n\n{}",
        repository_.describe(bad_), options_.seeks_improvement ? "better by more than" : "over",
        good_side_.label(), ends));
  }

  Compared explain(const std::string& commit) {
    Compared found = tried_.at(commit);
    Comparison& comparison = found.comparison;
    Comparison::Revision old_side = revision_of(repository_, good_side_.label(), good_);
    if (std::optional<Result> parent = result_of_parent(commit)) {
      found.before = std::move(*parent);
      old_side = revision_of(repository_, "its parent", repository_.resolve(commit + "^"));
      comparison = blamed_on_commit(
          std::move(comparison),
          check_without_causes(found.before, found.after, options_.gate, options_.view));
    }
    for (BenchmarkDiff& diff : comparison.benchmarks) diff.acceptance.clear();
    comparison.first_bad_commit = {commit, repository_.subject(commit)};
    comparison.seeks_improvement = options_.seeks_improvement;
    comparison.revisions = {old_side, revision_of(repository_, commit, commit)};
    price_edits(found, repository_, old_side.commit.value().id, commit, workshop_, options_);
    tried_tree_.check_out(commit, false);
    if (const Carried* const carried = workshop_.carried()) {
      carried->files.put_into(tried_tree_.top());
      comparison.notes.push_back(carried->sentence);
    }
    found.checkouts = trees_;
    return found;
  }

  /// Nothing if that is the good commit, or cannot be measured.
  std::optional<Result> result_of_parent(const std::string& commit) {
    try {
      const std::string parent = repository_.resolve(commit + "^");
      if (parent == good_) return std::nullopt;
      if (!tried_.contains(parent)) compare(parent);
      return tried_.at(parent).after;
    } catch (const RevisionError& error) {
      notify(options_, "warning",
             std::string("the blame is against the good commit, since ") + error.what());
      return std::nullopt;
    }
  }

  /// An acceptance may stand in a later commit than its rise, and the commits between the two must
  /// not be taken for bad. But a bound says nothing of which rise it is for.
  std::vector<Acceptance> acceptances_for(const std::string& commit) const {
    std::vector<Acceptance> holding = acceptances_;
    std::erase_if(holding, [&](Acceptance& acceptance) {
      const std::string& by = acceptance.commit.id;
      if (repository_.is_ancestor(by, commit)) return false;
      if (repository_.tree_of(by) != repository_.tree_of(commit)) {
        std::erase_if(acceptance.terms, [](const auto& term) { return term.bounds.has_value(); });
      }
      return !repository_.is_ancestor(commit, by);
    });
    return holding;
  }

  const Comparison& compare(const std::string& commit) {
    Checkout tried(tried_tree_, repository_.describe(commit));
    tried.is_older = commit != bad_;
    tried_tree_.check_out(commit, !options_.incremental);
    workshop_.build(tried);
    // Counts keep, but times are only fair when taken side by side.
    Compared compared{.before = has_times(before_) ? workshop_.measure(good_side_) : before_,
                      .after = workshop_.measure(tried)};
    workshop_.add_timing_rounds({{&good_side_, &compared.before}, {&tried, &compared.after}});
    compared.comparison =
        check_without_causes(compared.before, compared.after, options_.gate, options_.view);
    compared.comparison.revisions = {{good_side_.label()}, {tried.label()}};
    if (!acceptances_.empty()) {
      costs_.honour(acceptances_for(commit), commit, compared, Margin::limit);
      compared.comparison.warnings.clear();  // A benchmark that one names may be yet to come.
    }
    return (tried_[commit] = std::move(compared)).comparison;
  }

  /// An improvement is what would be a regression if it were undone.
  Comparison as_judged(const std::string& commit) const {
    const Compared& tried = tried_.at(commit);
    if (!options_.seeks_improvement) return tried.comparison;
    DiffOptions view = tried.comparison.options;
    view.renamed.clear();
    for (const auto& [from, to] : tried.comparison.options.renamed) view.renamed[to] = from;
    return check_without_causes(tried.after, tried.before, {options_.gate.rules}, view);
  }

  /// Other benchmarks may come, go or fail on the way.
  bool clears_the_sought(const Comparison& comparison) const {
    return std::ranges::all_of(comparison.findings, &Finding::allowed) &&
           std::ranges::all_of(sought_, [&](const std::string& name) {
             const auto diff = std::ranges::find(comparison.benchmarks, name, &BenchmarkDiff::name);
             return diff != comparison.benchmarks.end() &&
                    std::ranges::all_of(diff->findings, [](const Finding& finding) {
                      return finding.kind == Finding::Kind::regression;
                    });
           });
  }

  Judgement judge(const std::string& commit) {
    const bool improves = options_.seeks_improvement;
    try {
      compare(commit);
      const Comparison comparison = as_judged(commit);
      if (comparison.has_regression()) {
        notify(options_, improves ? "improved" : "bad", repository_.describe(commit));
        return Judgement::bad;
      }
      if (!comparison.passed() && !clears_the_sought(comparison)) {
        throw RevisionError(
            fmt::format("{} cannot be judged:\n{}", repository_.describe(commit), comparison));
      }
      notify(options_, improves ? "not improved" : "good", repository_.describe(commit));
      return Judgement::good;
    } catch (const RevisionError& error) {
      notify(options_, "skipped", error.what());
      return Judgement::skip;
    }
  }

  const RevisionOptions& options_;
  Workshop workshop_{options_};
  std::shared_ptr<Worktrees> trees_ = std::make_shared<Worktrees>();
  const Repository& repository_ = trees_->repository;
  std::string good_;
  std::string bad_;
  Checkout good_side_;
  const Worktree& tried_tree_;
  std::vector<Acceptance> acceptances_;
  AcceptedCosts costs_{repository_, workshop_, options_, good_, bad_};
  Result before_;
  /// The benchmarks that are over the limit at the bad commit.
  std::vector<std::string> sought_;
  std::map<std::string, Compared> tried_;
};

}  // namespace
}  // namespace tallygrind::detail

namespace tallygrind {

Compared bisect(const std::string& good, const std::string& bad, const RevisionOptions& options) {
  if (options.seeks_improvement && options.honours_acceptances) {
    throw UsageError("commits accept rises, so acceptances say nothing of an improvement.",
                     {"improvement", "acceptances"});
  }
  return detail::Search(good, bad, options).run();
}

}  // namespace tallygrind
