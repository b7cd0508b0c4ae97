#include "harness/revisions/accepted_costs.hpp"

#include "collector/system/interrupt.hpp"
#include "stats/gate/check.hpp"

namespace tallygrind::detail {

AcceptedCosts::AcceptedCosts(const Repository& repository, const Workshop& workshop,
                             const RevisionOptions& options, const std::string& base,
                             const std::string& tip)
    : repository_(repository),
      workshop_(workshop),
      options_(options),
      shared_(repository.try_asking({"merge-base", base, tip})) {}

const AcceptedCosts::Measured* AcceptedCosts::measure(
    const Acceptance& acceptance, const std::optional<std::string>& latest_tree) {
  const std::string& commit = acceptance.commit.id;
  if (repository_.tree_of(commit) == latest_tree) return nullptr;
  if (measured_.contains(commit)) return &measured_[commit];
  // Whatever the branch that it went into has gained meanwhile is no part of its rise.
  const Worktree tree(repository_, commit);
  const bool merges = (acceptance.landing == commit || tree.merge(acceptance.landing + "^")) &&
                      (shared_.empty() || tree.merge(shared_));
  if (merges && tree.ask({"write-tree"}) == latest_tree) return nullptr;
  Measured& measured = measured_[commit];
  try {
    if (!merges) throw RevisionError("It conflicts with the branch that it went into.");
    Checkout checkout(tree, repository_.describe(commit));
    checkout.is_older = true;
    workshop_.build(checkout);
    Result result = workshop_.measure(checkout);
    workshop_.add_timing_rounds({{&checkout, &result}});
    measured.result = std::move(result);
  } catch (const RevisionError& error) {
    throw_if_interrupted();
    const std::string reason = error.what();
    measured.obstacle = reason.substr(0, reason.find('\n'));
  }
  return &measured;
}

void AcceptedCosts::honour(const std::vector<Acceptance>& acceptances,
                           const std::optional<std::string>& commit, Compared& compared,
                           Margin margin) {
  std::map<std::string, AcceptedCost> costs;
  const auto find_cost = [&](const Acceptance& acceptance) -> const AcceptedCost& {
    const auto [entry, is_new] = costs.try_emplace(acceptance.commit.id);
    AcceptedCost& cost = entry->second;
    if (!is_new) return cost;
    const Measured* const measured =
        measure(acceptance, commit ? std::optional(repository_.tree_of(*commit)) : std::nullopt);
    if (measured == nullptr) return cost = {Comparison()};
    if (!measured->result) return cost = {.obstacle = measured->obstacle};
    const DiffOptions view{.noise = options_.view.noise,
                           .renamed = compared.comparison.options.renamed};
    return cost = {check_without_causes(*measured->result, compared.after, options_.gate, view)};
  };
  accept(compared.comparison, acceptances, options_.gate.renamed, compared.after, find_cost,
         margin);
}

}  // namespace tallygrind::detail
