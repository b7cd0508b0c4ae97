#pragma once

#include <tallygrind/revisions.hpp>

#include "harness/revisions/carried.hpp"
#include "harness/revisions/site.hpp"
#include "harness/revisions/stage.hpp"

namespace tallygrind::detail {

/// A revision did not build, or could not be measured.
class RevisionError : public Error {
 public:
  using Error::Error;
};

/// Builds and measures the sides of a comparison by their recipe.
class Workshop {
 public:
  /// Throws `UsageError` if the recipe is not whole.
  explicit Workshop(const RevisionOptions& options);

  /// Every checkout then gets these files before it is built.
  void carry(std::optional<Carried> carried) {
    if (carried) carried_.emplace(std::move(*carried));
  }
  /// Null if none are.
  const Carried* carried() const { return carried_ ? &*carried_ : nullptr; }
  /// The same for the same two commands and carried files.
  std::string recipe_hash() const;

  void build(Checkout& checkout) const;
  /// Only an older side can give an empty result.
  Result measure(Site& site) const;
  /// If the first results have times, measures all the sides again in turns, so that a drift in the
  /// machine's speed falls on them alike.
  void add_timing_rounds(const std::vector<std::pair<Site*, Result*>>& sides) const;

 private:
  void report_progress(const std::string& step) const;
  Outcome run_measuring(Command command, const Site& site,
                        const std::filesystem::path& output) const;

  const RevisionOptions& options_;
  std::filesystem::path program_;
  timespec started_;
  std::optional<Carried> carried_;
  mutable std::optional<Stage> stage_;
};

bool has_times(const Result& result);
bool has_figures(const Result& result);

void notify(const RevisionOptions& options, std::string_view kind, std::string_view text);

/// Gives `compared` its comparison: a gate, unless the options say otherwise.
void judge_sides(Compared& compared, Comparison::Revision old_side, Comparison::Revision new_side,
                 const RevisionOptions& options);

Comparison::Revision revision_of(const Repository& repository, const std::string& name,
                                 const std::string& commit);

}  // namespace tallygrind::detail
