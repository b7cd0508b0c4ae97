#include <algorithm>

#include "collector/git/acceptances.hpp"
#include "collector/git/changes.hpp"
#include "harness/revisions/accepted_costs.hpp"
#include "harness/revisions/base_cache.hpp"
#include "harness/revisions/pricing.hpp"
#include "stats/gate/rules.hpp"

namespace tallygrind::detail {
namespace {

/// Compares a commit with a later one, or with the working tree.
class Revs {
 public:
  Revs(const std::string& old_revision, const std::optional<std::string>& new_revision,
       RevisionOptions options)
      : options_(std::move(options)),
        old_(revision_of(repository_, old_revision, repository_.resolve(old_revision))),
        new_commit_(repository_.resolve(new_revision.value_or("HEAD"))) {
    if (new_revision) {
      new_ = revision_of(repository_, *new_revision, new_commit_);
      if (old_commit() == new_commit_) warn("Both revisions are the same commit.");
      if (repository_.has_uncommitted_changes()) {
        warn("Uncommitted changes are not measured. To measure them, give one revision.");
      }
      workshop_.carry(carried_from(*trees_, new_commit_, options_.recipe));
      return;
    }
    if (repository_.top().empty()) throw Error("a bare repository has no working tree to compare.");
    new_ = {"the working tree"};
    working_tree_.emplace(repository_, repository_.top(), std::vector<std::string>(),
                          TreeFiles::Untracked::included);
    workshop_.carry(
        carried_from_working_tree(repository_, options_.recipe, TreeFiles::Untracked::included));
  }

  Compared run() && {
    Checkout old_side(trees_->add(old_commit()), old_.name);
    BaseMeasurer measurer(repository_, workshop_, options_, old_side,
                          [&](const std::filesystem::path& path) {
                            return working_tree_ ? working_tree_->has(path)
                                                 : commit_has(repository_, new_commit_, path);
                          });
    std::optional<BaseCache> cache;
    if (working_tree_) {
      cache.emplace(
          old_side.tree, options_.recipe,
          fmt::format("{} {} {} {}", old_commit(), workshop_.recipe_hash(),
                      options_.recipe.file.value_or("").string(), measurer.is_adopting()));
    }
    std::optional<Base> kept = cache ? cache->find() : std::nullopt;
    const bool is_reused = kept.has_value();
    if (is_reused) notify(options_, "reused", "the counts of " + old_.name);
    Base base = is_reused ? std::move(*kept) : measurer.measure();
    // Only now, in case both builds write to one place: this one must neither replace the old
    // side's files too soon, nor find them newer than its sources.
    Checkout new_side(trees_->add(new_commit_), new_.name);
    if (working_tree_) working_tree_->put_into(new_side.tree.top());
    // Uncommitted files stay out of the user's repository, unless parts of them must be checked
    // out.
    const Scratch objects;
    const Repository store = options_.proving == RevisionOptions::Proving::never
                                 ? repository_.with_new_objects_in(objects.path())
                                 : repository_;
    const std::string new_tree =
        working_tree_ ? tree_of_files(store, new_side.tree.top()) : new_commit_;
    Compared compared{.checkouts = trees_};
    try {
      workshop_.build(new_side);
      compared.after = workshop_.measure(new_side);
    } catch (const RevisionError&) {
      if (cache && !is_reused) keep(*cache, base);
      throw;
    }
    if (!is_reused) measurer.reconsider(base, new_side.tree);
    if (cache && !is_reused) keep(*cache, base);
    compared.before = std::move(base.result);
    workshop_.add_timing_rounds({{&old_side, &compared.before}, {&new_side, &compared.after}});
    if (measurer.is_adopting()) options_.gate.rules.push_back({.allow = {Finding::Kind::added}});
    if (!compared.before.benchmarks.empty() && !has_figures(compared.before) &&
        !options_.only_compares && !allows_nothing_to_compare()) {
      base.failure = fmt::format("No benchmark of {} has figures.\n{}", old_.name,
                                 compared.before.benchmarks[0].reason);
    }
    if (base.failure) {
      judge_without_base(compared, *base.failure);
    } else {
      judge(compared, std::move(base.notes));
      using enum RevisionOptions::Proving;
      const bool proves = options_.proving == always ||
                          (options_.proving == if_failed && compared.comparison.has_regression());
      price_edits(compared, store, old_commit(), new_tree, workshop_, options_,
                  proves ? &old_side.tree : nullptr);
    }
    return compared;
  }

 private:
  const std::string& old_commit() const { return old_.commit.value().id; }
  void warn(std::string_view text) const { notify(options_, "warning", text); }

  bool allows_nothing_to_compare() const {
    return allows(Rules(options_.gate, {}).general(), Finding::Kind::nothing_to_compare);
  }

  void keep(const BaseCache& cache, const Base& base) const {
    try {
      cache.store(base);
    } catch (const Error& error) {
      warn(fmt::format("The counts of {} could not be kept: {}", old_.name, error.what()));
    }
  }

  void judge_without_base(Compared& compared, const std::string& failure) const {
    if (options_.only_compares) throw RevisionError(failure);
    // The report may be published, and so goes without the build's output.
    warn(failure);
    compared.comparison =
        check_without_base(failure, compared.after,
                           acceptances_between(repository_, old_commit(), new_commit_), options_);
    compared.comparison.revisions = {old_, new_};
  }

  void judge(Compared& compared, std::vector<std::string> notes) const {
    judge_sides(compared, old_, new_, options_);
    Comparison& comparison = compared.comparison;
    comparison.notes = std::move(notes);
    if (compared.before.benchmarks.empty()) {
      comparison.notes.emplace_back("The old side has no benchmarks yet, so all of them are new.");
    }
    const std::string shared = repository_.try_asking({"merge-base", old_commit(), new_commit_});
    if (!shared.empty() && shared != old_commit() && (shared != new_commit_ || working_tree_)) {
      comparison.notes.push_back(
          fmt::format("{} has commits that the new side lacks, and they count too. To leave them "
                      "out, compare with {}.",
                      old_.name, shared.substr(0, 10)));
    }
    if (!comparison.gated) return;
    const bool has_edits =
        working_tree_ && !repository_.ask({"status", "--porcelain", "-unormal"}).empty();
    AcceptedCosts(repository_, workshop_, options_, old_commit(), new_commit_)
        .honour(acceptances_between(repository_, old_commit(), new_commit_),
                has_edits ? std::nullopt : std::optional(new_commit_), compared);
    // Each benchmark then has its own finding, which says all that there is to say.
    if (compared.before.benchmarks.empty() && has_figures(compared.after)) {
      std::erase_if(comparison.findings, [](const Finding& finding) {
        return finding.kind == Finding::Kind::nothing_to_compare;
      });
    }
  }

  RevisionOptions options_;
  Workshop workshop_{options_};
  std::shared_ptr<Worktrees> trees_ = std::make_shared<Worktrees>();
  const Repository& repository_ = trees_->repository;
  Comparison::Revision old_;
  Comparison::Revision new_;
  /// HEAD, if the new side is the working tree.
  std::string new_commit_;
  std::optional<TreeFiles> working_tree_;
};

}  // namespace
}  // namespace tallygrind::detail

namespace tallygrind {

Compared compare_revisions(const std::string& old_revision,
                           const std::optional<std::string>& new_revision,
                           const RevisionOptions& options) {
  return detail::Revs(old_revision, new_revision, options).run();
}

}  // namespace tallygrind
