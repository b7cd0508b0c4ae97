#pragma once

#include <tallygrind/revisions.hpp>

#include "harness/revisions/site.hpp"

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

  /// The same for the same two commands.
  std::string recipe_hash() const;

  void build(Checkout& checkout) const;
  Result measure(const Site& site) const;
  /// If the first results have times, measures all the sides again in turns, so that a drift in the
  /// machine's speed falls on them alike.
  void add_timing_rounds(const std::vector<std::pair<const Site*, Result*>>& sides) const;

 private:
  void report_progress(const std::string& step) const;

  const RevisionOptions& options_;
  std::filesystem::path program_;
  timespec started_;
};

bool has_times(const Result& result);

void notify(const RevisionOptions& options, std::string_view kind, std::string_view text);

/// Gives `compared` its comparison: a gate, unless the options say otherwise.
void judge_sides(Compared& compared, Comparison::Revision old_side, Comparison::Revision new_side,
                 const RevisionOptions& options);

Comparison::Revision revision_of(const Repository& repository, const std::string& name,
                                 const std::string& commit);

}  // namespace tallygrind::detail
