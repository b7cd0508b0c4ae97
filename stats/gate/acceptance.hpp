#pragma once

#include <tallygrind/comparison.hpp>

#include "stats/compare/pairs.hpp"

namespace tallygrind::detail {

inline constexpr std::string_view accepting_trailer = "Tallygrind-Accept";

/// A commit's word that its change to some benchmarks is meant.
struct Acceptance {
  Comparison::Commit commit;
  /// The trailer's value: a name or a glob, or several with ", " between them.
  std::string names;

  bool covers(std::string_view benchmark) const;
  /// Also if it names what `benchmark` was called before, unless `latest` still uses that name.
  bool covers(const std::string& benchmark, const Renames& renamed, const Result& latest) const;
};

/// Lets those benchmarks be over their limits, added or missing. Their other findings stand.
void accept(Comparison& comparison, const std::vector<Acceptance>& acceptances,
            const Renames& renamed, const Result& latest);

}  // namespace tallygrind::detail
