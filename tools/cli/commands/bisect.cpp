#include <algorithm>

#include "collector/git/bisection.hpp"
#include "collector/system/interrupt.hpp"
#include "stats/gate/first_bad.hpp"
#include "tools/cli/comparing.hpp"
#include "tools/cli/revisions.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

using detail::Judgement;

struct Manner {
  bool is_incremental = false;
  bool seeks_improvement = false;
};

/// Judges commits against the good one, which stays built in a worktree of its own.
class Search {
 public:
  Search(const Recipe& recipe, const Comparer& comparer, const std::string& good,
         const std::string& bad, Manner manner)
      : recipe_(recipe),
        comparer_(comparer),
        good_(repository_.resolve(good)),
        bad_(repository_.resolve(bad)),
        good_tree_(repository_, good_),
        tried_tree_(repository_, bad_),
        good_side_{good_tree_, good},
        manner_(manner) {}

  /// Reports the first bad commit.
  void run() {
    {
      Progress progress;
      recipe_.build(good_side_, progress);
      before_ = recipe_.measure(good_side_, progress);
    }
    const Comparison& ends = compare(bad_);
    const Comparison judged = as_judged(bad_);
    for (const BenchmarkDiff& diff : judged.benchmarks) {
      if (std::ranges::count(diff.findings, Finding::Kind::regression, &Finding::kind) != 0) {
        sought_.push_back(diff.name);
      }
    }
    if (sought_.empty() && !judged.passed()) {
      throw Error(fmt::format("{} cannot be judged against {}.\n\n{}", repository_.describe(bad_),
                              good_side_.label(), ends));
    }
    if (sought_.empty()) {
      throw Error(fmt::format(
          "{} is not {} the limit against {}, so there is nothing to find. Is --limit right?\n\n{}",
          repository_.describe(bad_), manner_.seeks_improvement ? "better by more than" : "over",
          good_side_.label(), ends));
    }
    const std::vector<std::string> suspects = detail::bisect(
        tried_tree_, good_, bad_, [&](const std::string& commit) { return judge(commit); });
    if (suspects.size() != 1) {
      std::string list;
      for (const std::string& commit : suspects) list += "\n  " + repository_.describe(commit);
      throw Error("commits that had to be skipped hide the one that is sought. It is one of:" +
                  list);
    }
    auto& [found, results] = tried_.at(suspects[0]);
    Comparison::Revision old_side = revision_of(repository_, good_side_.label(), good_);
    if (std::optional<Result> parent = result_of_parent(suspects[0])) {
      results.before = std::move(parent);
      old_side = revision_of(repository_, "its parent", repository_.resolve(suspects[0] + "^"));
      found = detail::blamed_on_commit(std::move(found), comparer_.compare(results));
    }
    found.first_bad_commit = {suspects[0], repository_.subject(suspects[0])};
    found.seeks_improvement = manner_.seeks_improvement;
    found.revisions = {old_side, revision_of(repository_, suspects[0], suspects[0])};
    tried_tree_.check_out(suspects[0], false);  // For the source lines of a report.
    comparer_.deliver(found, results);
  }

 private:
  /// Nothing if that is the good commit, or cannot be measured.
  std::optional<Result> result_of_parent(const std::string& commit) {
    try {
      const std::string parent = repository_.resolve(commit + "^");
      if (parent == good_) return std::nullopt;
      if (!tried_.contains(parent)) compare(parent);
      return tried_.at(parent).second.after;
    } catch (const RevisionError& error) {
      print_message("warning",
                    std::string("the blame is against the good commit, since ") + error.what());
      return std::nullopt;
    }
  }

  const Comparison& compare(const std::string& commit) {
    Progress progress;
    Checkout tried{tried_tree_, repository_.describe(commit)};
    tried_tree_.check_out(commit, !manner_.is_incremental);
    recipe_.build(tried, progress);
    // Counts keep, but times are only fair when taken side by side.
    if (has_times(*before_)) before_ = recipe_.measure(good_side_, progress);
    Result after = recipe_.measure(tried, progress);
    recipe_.add_timing_rounds(good_side_, *before_, tried, after, progress);
    auto& [comparison, results] = tried_[commit];
    results = {before_, std::move(after), {{{good_side_.label()}, {tried.label()}}}};
    return comparison = comparer_.compare(results);
  }

  /// An improvement is what would be a regression if it were undone.
  Comparison as_judged(const std::string& commit) const {
    const auto& [comparison, results] = tried_.at(commit);
    if (!manner_.seeks_improvement) return comparison;
    DiffOptions view = comparison.options;
    view.renamed.clear();
    for (const auto& [from, to] : comparison.options.renamed) view.renamed[to] = from;
    return check(results.after, results.before.value(), comparer_.config(), view);
  }

  /// Other benchmarks may come, go or fail on the way.
  bool clears_the_sought(const Comparison& comparison) const {
    return std::ranges::all_of(comparison.findings, &Finding::allowed) &&
           std::ranges::all_of(sought_, [&](const std::string& name) {
             const auto diff = std::ranges::find(comparison.benchmarks, name, &BenchmarkDiff::name);
             return diff != comparison.benchmarks.end() && diff->findings.empty();
           });
  }

  Judgement judge(const std::string& commit) {
    try {
      compare(commit);
      const Comparison comparison = as_judged(commit);
      if (comparison.has_regression()) {
        print_message(manner_.seeks_improvement ? "improved" : "bad", repository_.describe(commit));
        return Judgement::bad;
      }
      if (!comparison.passed() && !clears_the_sought(comparison)) {
        throw RevisionError(
            fmt::format("{} cannot be judged:\n{}", repository_.describe(commit), comparison));
      }
      print_message(manner_.seeks_improvement ? "not improved" : "good",
                    repository_.describe(commit));
      return Judgement::good;
    } catch (const RevisionError& error) {
      print_message("skipped", error.what());
      return Judgement::skip;
    }
  }

  const Recipe& recipe_;
  const Comparer& comparer_;
  detail::Repository repository_;
  std::string good_;
  std::string bad_;
  detail::Worktree good_tree_;
  detail::Worktree tried_tree_;
  Checkout good_side_;
  Manner manner_;
  std::optional<Result> before_;
  /// The benchmarks that are over the limit at the bad commit.
  std::vector<std::string> sought_;
  std::map<std::string, std::pair<Comparison, TwoResults>> tried_;
};

class Bisect : public Subcommand {
 public:
  Help help() const override {
    return {"bisect", "GOOD BAD [-- COMMAND...]",
            "Find the first commit that is over the limit.\nCOMMAND is a tallygrind command, run "
            "in a temporary worktree. Without one, the commands in tallygrind.toml are used.",
            "tallygrind bisect v1.0 HEAD --build make --limit 0 \\\n    -- count --load ./libx.so "
            "--symbol hot_path"};
  }

  std::vector<OptionGroup> options() override {
    const OptionGroup revisions{
        "Revisions",
        {recipe_.build_option(),
         recipe_.rounds_option(),
         {"--incremental", "", "Keep build products between commits",
          setting(manner_.is_incremental)},
         {"--improvement", "", "Find the first that is better by over the limit",
          setting(manner_.seeks_improvement)}}};
    return {revisions, comparer_.gate_options(), comparer_.view_options(),
            comparer_.output_options()};
  }

  Exit run(const std::vector<std::string>& operands) override {
    recipe_.take_command(*this, operands, 2, comparer_.config_file());
    comparer_.prepare(true, recipe_.command());
    detail::catch_interrupts();
    Search(recipe_, comparer_, operands[0], operands[1], manner_).run();
    return Exit::fine;
  }

 private:
  Recipe recipe_;
  Comparer comparer_;
  Manner manner_;
};

}  // namespace

std::unique_ptr<Subcommand> bisect_command() { return std::make_unique<Bisect>(); }

}  // namespace tallygrind::cli
