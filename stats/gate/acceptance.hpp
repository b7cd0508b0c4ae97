#pragma once

#include <tallygrind/comparison.hpp>

namespace tallygrind::detail {

inline constexpr std::string_view accepting_trailer = "Tallygrind-Accept";

/// A commit's word that its change to some benchmarks is meant.
struct Acceptance {
  Comparison::Commit commit;
  /// The trailer's value: a name or a glob, or several with ", " between them.
  std::string names;

  bool covers(std::string_view benchmark) const;
};

/// Lets those benchmarks be over their limits, added or missing. Their other findings stand.
void accept(Comparison& comparison, const std::vector<Acceptance>& acceptances);

}  // namespace tallygrind::detail
