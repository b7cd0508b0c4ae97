#pragma once

#include <functional>
#include <tallygrind/gate.hpp>

#include "stats/gate/acceptance.hpp"

/// Sets acceptances against the findings of a gate. They can let a benchmark be over its limits,
/// added or missing; its other findings stand.
namespace tallygrind::detail {

/// How far a benchmark may rise beyond a bound. A search for the commit that broke a limit leaves
/// the limit, or it would blame the first harmless commit after an accepted one.
enum class Margin : bool { none, limit };

/// What the acceptances say of one benchmark.
struct Credit {
  struct Grant {
    const Acceptance* acceptance;
    const Acceptance::Term* term;
  };
  /// Oldest first.
  std::vector<Grant> grants{};
  /// A rise of the main event that came before them, and was within the limit.
  double drift = 0;
  Margin margin = Margin::none;
};

/// What is known of the cost at the commit of an acceptance without a bound.
struct AcceptedCost {
  /// The new side, gated against that cost. It is empty if the two are one.
  std::optional<Comparison> since{};
  /// Without that, why not: a sentence.
  std::string obstacle{};
};
/// It may have to build a commit, and so is asked only where a gate would otherwise fail.
using FindCost = std::function<const AcceptedCost&(const Acceptance&)>;

/// Allows the findings of `diff` if `credit` covers them. Otherwise says why not, and sets
/// `diff.acceptance` to what would.
void accept(BenchmarkDiff& diff, const Credit& credit, const FindCost& find_cost);

/// The same for each benchmark, with all the `acceptances` that name it.
void accept(Comparison& comparison, const std::vector<Acceptance>& acceptances,
            const Renames& renamed, const Result& latest, const FindCost& find_cost,
            Margin margin = Margin::none);

}  // namespace tallygrind::detail
