#pragma once

#include "stats/compare/renames.hpp"

namespace tallygrind::detail {

inline constexpr std::string_view accepting_trailer = "Tallygrind-Accept";

/// How far each event may rise. The main event has the empty name, and wall time has "time".
using Bounds = std::map<std::string, Limit>;

/// A commit's word that its change to some benchmarks is meant.
struct Acceptance {
  struct Term {
    std::string pattern{};
    /// Without any, it accepts the cost at its commit.
    std::optional<Bounds> bounds{};
  };

  Acceptance(Comparison::Commit by, std::string line);

  /// The first that covers `benchmark`, or a former name of it that is not `in_use`. Null if none.
  const Term* term_for(const std::string& benchmark, const Renames& renamed,
                       const std::vector<std::string>& in_use) const;

  Comparison::Commit commit;
  /// The trailer's value, such as "parse, load/* +12%".
  std::string text;
  std::vector<Term> terms;
  /// The commit that brought it onto the line of first parents: itself, or a merge.
  std::string landing{};
  /// Its change had come in before, as in a squash, and was accepted then.
  bool is_spent = false;
};

/// The inverse of a term.
std::string term_text(const std::string& benchmark, const std::optional<Bounds>& bounds);

}  // namespace tallygrind::detail
