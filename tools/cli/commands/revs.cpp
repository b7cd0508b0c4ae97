#include "collector/system/interrupt.hpp"
#include "tools/cli/comparing.hpp"
#include "tools/cli/revisions.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class Revs : public Subcommand {
 public:
  Help help() const override {
    return {"revs", "OLD NEW [-- COMMAND...]",
            "Build, measure and compare two git revisions.\nCOMMAND is a tallygrind command, run "
            "in a temporary worktree of each. Without one, the commands and the limits in "
            "tallygrind.toml are used.",
            "tallygrind revs main HEAD\ntallygrind revs main HEAD --build make --check \\\n    -- "
            "count --load ./libx.so "
            "--symbol hot_path"};
  }

  std::vector<OptionGroup> options() override {
    return {{"Revisions", {recipe_.build_option(), recipe_.rounds_option()}},
            comparer_.optional_gate_options(),
            comparer_.view_options(),
            comparer_.output_options()};
  }

  Exit run(const std::vector<std::string>& operands) override {
    recipe_.take_command(*this, operands, 2, comparer_.config_file());
    comparer_.prepare(comparer_.wants_gate(recipe_.is_from_config()), recipe_.command());
    detail::catch_interrupts();
    return compare(operands[0], operands[1]);
  }

 private:
  Exit compare(const std::string& old_revision, const std::string& new_revision) const {
    const detail::Repository repository;
    const std::string old_commit = repository.resolve(old_revision);
    const std::string new_commit = repository.resolve(new_revision);
    if (old_commit == new_commit) print_message("warning", "Both revisions are the same commit.");
    if (repository.has_uncommitted_changes()) {
      print_message("warning", "Uncommitted changes are not measured.");
    }
    const detail::Worktree old_tree(repository, old_commit);
    Checkout old_side{old_tree, old_revision};
    std::optional<Progress> progress(std::in_place);
    recipe_.build(old_side, *progress);
    TwoResults results{recipe_.measure(old_side, *progress), {}};
    // Only now, in case both builds write to one place: this one must neither replace the old
    // side's files too soon, nor find them newer than its sources.
    const detail::Worktree new_tree(repository, new_commit);
    Checkout new_side{new_tree, new_revision};
    recipe_.build(new_side, *progress);
    results.after = recipe_.measure(new_side, *progress);
    recipe_.add_timing_rounds(old_side, *results.before, new_side, results.after, *progress);
    progress.reset();
    results.revisions = {revision_of(repository, old_revision, old_commit),
                         revision_of(repository, new_revision, new_commit)};
    Comparison comparison = comparer_.compare(results);
    if (comparison.gated) {
      detail::accept(comparison, repository.acceptances(old_commit, new_commit),
                     comparer_.renamed(), results.after);
    }
    // While the worktrees are there, since a report may quote their source.
    return comparer_.deliver(comparison, results);
  }

  Recipe recipe_;
  Comparer comparer_;
};

}  // namespace

std::unique_ptr<Subcommand> revs_command() { return std::make_unique<Revs>(); }

}  // namespace tallygrind::cli
