#pragma once

#include "harness/revisions/workshop.hpp"
#include "stats/gate/acceptance.hpp"

namespace tallygrind::detail {

/// What came of the old side of `revs`.
struct Base {
  /// Empty if it has no benchmarks, or has failed.
  Result result{};
  /// For the report: what it lacks, and how it was measured if not as the new side is.
  std::vector<std::string> notes{};
  /// Why it has no result, with the output of the command that failed.
  std::optional<std::string> failure{};
};

/// Whether the new side has a source at a path from the top of the repository.
using NewSideHas = std::function<bool(const std::filesystem::path&)>;

/// Measures a commit that may be older than some of today's benchmarks, or all of them.
class BaseMeasurer {
 public:
  BaseMeasurer(const Repository& repository, const Workshop& workshop,
               const RevisionOptions& options, Checkout& checkout, NewSideHas new_side_has);

  /// The new side brings the configuration that the old one lacks.
  bool is_adopting() const { return is_adopting_; }
  Base measure();
  /// A command other than `run` cannot leave out what is absent, and just fails. It takes the
  /// built new side to show that a file or a symbol was all that it lacked.
  void reconsider(Base& base, const Worktree& new_side) const;

 private:
  Base measure_somehow();
  Base attempt(bool takes_carried, const std::optional<Recipe>& own);
  /// A source that the build command names, and that only the new side has.
  std::optional<std::string> lacked_source() const;

  const Repository& repository_;
  const Workshop& workshop_;
  const RevisionOptions& options_;
  Checkout& checkout_;
  NewSideHas new_side_has_;
  /// That of its own configuration, if that is another.
  std::optional<Recipe> own_;
  bool is_adopting_ = false;
  bool is_untouched_ = true;
  bool is_built_ = false;
};

/// The gate for a base that has failed. It passes only by leave, or if commits accept every
/// benchmark.
Comparison check_without_base(const std::string& failure, const Result& after,
                              const std::vector<Acceptance>& acceptances,
                              const RevisionOptions& options);

}  // namespace tallygrind::detail
