#pragma once

#include "stats/gate/accepting.hpp"
#include "stats/gate/rules.hpp"
#include "stats/history/creep.hpp"

namespace tallygrind::detail {

/// What a benchmark is held to.
struct Reference {
  /// Null if its removal was accepted.
  const History::Point* point = nullptr;
  /// The acceptances that no record has used up.
  Credit credit{};
};

/// Finds the reference of each benchmark: its first record, unless a change to it was accepted.
class References {
 public:
  References(const Stretch& stretch, const Rules& rules, std::vector<std::string> latest_names);

  Reference of(const History::Series& series) const;
  /// Why the cost at its commit is not known, unless that is HEAD.
  AcceptedCost cost_at(const Acceptance& acceptance) const;

 private:
  std::size_t place_of(const History::Point& point) const;
  double drift(const History::Series& series, const History::Point& reference,
               const Credit& credit) const;

  const Stretch& stretch_;
  const Rules& rules_;
  std::vector<std::string> latest_names_;
  /// Along the line, by commit.
  std::unordered_map<std::string_view, std::size_t> places_;
};

}  // namespace tallygrind::detail
