#include "harness/revisions/pricing.hpp"

#include <algorithm>

#include "collector/git/changes.hpp"
#include "collector/system/interrupt.hpp"
#include "stats/causes/proof.hpp"
#include "stats/causes/restoration.hpp"
#include "stats/gate/check.hpp"
#include "stats/text/numbers.hpp"

namespace tallygrind::detail {
namespace {

/// The words that count only the benchmarks that have moved, where a filter can say that.
std::vector<std::string> only_those_moved(std::vector<std::string> words,
                                          const Comparison& comparison) {
  const auto selects = [](const std::string& word) {
    return word.starts_with("--shard") || word.starts_with("--filter");
  };
  if (words[0] != "run" || !comparison.options.renamed.empty() ||
      std::ranges::any_of(words, selects)) {
    return words;
  }
  for (const BenchmarkDiff& diff : comparison.benchmarks) {
    if (has_moved_count(diff)) words.insert(words.begin() + 1, "--filter=" + diff.name);
  }
  return words;
}

/// Nothing unless each benchmark that has moved can be judged.
std::optional<std::vector<double>> changes_in(const Comparison& partly, const Comparison& wholly) {
  std::vector<double> changes;
  for (const BenchmarkDiff& diff : wholly.benchmarks) {
    double& change = changes.emplace_back();
    if (!has_moved_count(diff)) continue;
    const auto same = std::ranges::find(partly.benchmarks, diff.name, &BenchmarkDiff::name);
    if (same == partly.benchmarks.end() || same->events.empty()) return std::nullopt;
    change = same->events[0].judged().delta;
  }
  return changes;
}

std::string proof_note(const Proof& proof, std::size_t edits) {
  const std::string builds = count_of(proof.builds, "more build");
  if (!proof.is_complete) {
    return fmt::format(
        "The search for causes stopped at its budget of {}. A larger --prove-builds finds the "
        "rest.",
        builds);
  }
  return fmt::format("Proving the causes among {} took {}.",
                     count_of(static_cast<std::int64_t>(edits), "edit"), builds);
}

Proof proven(const Compared& compared, const Changes& changes, const std::vector<Priced>& inferred,
             const Workshop& workshop, const RevisionOptions& options, const Worktree& bench) {
  const Comparison& whole = compared.comparison;
  Recipe recipe = options.recipe;
  recipe.measure = only_those_moved(std::move(recipe.measure), whole);
  int builds = 0;
  const auto trial =
      [&](const std::set<std::uint32_t>& edits) -> std::optional<std::vector<double>> {
    Checkout partly(bench,
                    fmt::format("{} of the {} edits (trial {}, of {} at most)", edits.size(),
                                changes.patch.edits().size(), ++builds, options.proving_builds));
    partly.own_recipe = recipe;
    bench.check_out(changes.commit_with(edits), false);
    try {
      workshop.build(partly);
      DiffOptions view = whole.options;
      view.renamings.clear();
      return changes_in(check_without_causes(compared.before, workshop.measure(partly),
                                             {options.gate.rules}, view),
                        whole);
    } catch (const RevisionError&) {
      return std::nullopt;
    }
  };
  return prove(whole, changes.patch, inferred, trial, options.proving_builds);
}

/// The verdict stands whatever becomes of its explanation.
void try_explaining(Comparison& comparison, const std::function<void()>& explain) {
  if (std::ranges::none_of(comparison.benchmarks, has_moved_count)) return;
  try {
    explain();
  } catch (const Interrupted&) {
    throw;
  } catch (const Error& error) {
    comparison.warnings.push_back(std::string("The causes are not known: ") + error.what());
  }
}

}  // namespace

void price_edits(Compared& compared, const Repository& repository, const std::string& old_commit,
                 const std::string& new_tree, const Workshop& workshop,
                 const RevisionOptions& options, const Worktree* bench) {
  Comparison& comparison = compared.comparison;
  try_explaining(comparison, [&] {
    if (options.on_progress) options.on_progress("finding the causes");
    const Carried* const carried = workshop.carried();
    Changes changes(repository, old_commit, new_tree,
                    carried != nullptr ? carried->files.paths() : std::vector<std::string>());
    const std::vector<Pair> pairs =
        pair_up(compared.before, compared.after, comparison.options.renamed);
    std::vector<Priced> causes =
        infer_causes(comparison, sides_that_moved(comparison, pairs), changes.sources);
    if (bench != nullptr) {
      Proof proof = proven(compared, changes, causes, workshop, options, *bench);
      comparison.notes.push_back(proof_note(proof, changes.patch.edits().size()));
      causes = std::move(proof.causes);
      bench->check_out(old_commit, false);
      if (carried != nullptr) carried->files.put_into(bench->top());
    }
    state_causes(comparison, std::move(causes), changes.patch);
  });
}

void price_records(Compared& compared, const Repository& repository, const std::string& old_commit,
                   const std::string& new_commit, const Recipe& recipe,
                   const std::function<bool(const std::string&)>& is_from_old) {
  Comparison& comparison = compared.comparison;
  try_explaining(comparison, [&] {
    Changes changes(repository, old_commit, new_commit, carried_paths(repository, recipe));
    const std::vector<Pair> pairs =
        pair_up(compared.before, compared.after, comparison.options.renamed);
    MovedSides moved = sides_that_moved(comparison, pairs);
    std::deque<BothSides<CallgrindStats>> restored;
    std::set<std::string> names;
    for (std::size_t i = 0; i < moved.size(); ++i) {
      const std::optional<Sides> sides = std::exchange(moved[i], std::nullopt);
      if (!sides || (is_from_old && !is_from_old(pairs[i].before->info.name))) continue;
      restored.push_back({*sides->front(), *sides->back()});
      moved[i] = Sides{&restored.back().front(), &restored.back().back()};
      names.merge(own_names_in(sides->front()->profile));
    }
    changes.read_files_with(names);
    for (const std::size_t side : {0U, 1U}) {
      const Restorer restorer(changes.sources, side);
      for (BothSides<CallgrindStats>& both : restored) restorer.restore_sites(both[side].profile);
    }
    state_causes(comparison, infer_causes(comparison, moved, changes.sources), changes.patch);
  });
}

}  // namespace tallygrind::detail
