#pragma once

#include "harness/revisions/workshop.hpp"
#include "stats/gate/accepting.hpp"

namespace tallygrind::detail {

/// An acceptance without a bound covers the cost at its commit, and no later rise. This finds that
/// cost, by building the commit if it has to.
class AcceptedCosts {
 public:
  /// The acceptances are among the commits from `base` to `tip`.
  AcceptedCosts(const Repository& repository, const Workshop& workshop,
                const RevisionOptions& options, const std::string& base, const std::string& tip);

  /// Honours `acceptances` in a gate whose new side was built from `commit`, if from any.
  void honour(const std::vector<Acceptance>& acceptances, const std::optional<std::string>& commit,
              Compared& compared, Margin margin = Margin::none);

 private:
  struct Measured {
    std::optional<Result> result{};
    std::string obstacle{};
  };
  /// Null if what was accepted is `latest_tree`.
  const Measured* measure(const Acceptance& acceptance,
                          const std::optional<std::string>& latest_tree);

  const Repository& repository_;
  const Workshop& workshop_;
  const RevisionOptions& options_;
  /// As much of the base as the tip has.
  std::string shared_;
  /// By the accepting commit.
  std::map<std::string, Measured> measured_;
};

}  // namespace tallygrind::detail
