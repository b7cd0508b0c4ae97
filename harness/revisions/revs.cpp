#include "collector/git/acceptances.hpp"
#include "harness/revisions/accepted_costs.hpp"

namespace tallygrind {

Compared compare_revisions(const std::string& old_revision, const std::string& new_revision,
                           const RevisionOptions& options) {
  using namespace detail;
  const Workshop workshop(options);
  const auto trees = std::make_shared<Worktrees>();
  const Repository& repository = trees->repository;
  const std::string old_commit = repository.resolve(old_revision);
  const std::string new_commit = repository.resolve(new_revision);
  if (old_commit == new_commit) notify(options, "warning", "Both revisions are the same commit.");
  if (repository.has_uncommitted_changes()) {
    notify(options, "warning", "Uncommitted changes are not measured.");
  }
  Compared compared{.checkouts = trees};
  Checkout old_side(trees->add(old_commit), old_revision);
  workshop.build(old_side);
  compared.before = workshop.measure(old_side);
  // Only now, in case both builds write to one place: this one must neither replace the old side's
  // files too soon, nor find them newer than its sources.
  Checkout new_side(trees->add(new_commit), new_revision);
  workshop.build(new_side);
  compared.after = workshop.measure(new_side);
  workshop.add_timing_rounds({{&old_side, &compared.before}, {&new_side, &compared.after}});
  judge_sides(compared, revision_of(repository, old_revision, old_commit),
              revision_of(repository, new_revision, new_commit), options);
  if (compared.comparison.gated) {
    AcceptedCosts(repository, workshop, options, old_commit, new_commit)
        .honour(acceptances_between(repository, old_commit, new_commit), new_commit, compared);
  }
  return compared;
}

}  // namespace tallygrind
