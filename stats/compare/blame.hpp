#pragma once

#include <string>
#include <vector>

#include "stats/compare/tally.hpp"

namespace tallygrind::detail {

struct Explanation {
  std::vector<Blame> blame{};
  std::vector<std::string> call_path{};
};

/// Through which of the user's functions the total changed in `direction`, which is 1 or -1.
/// `functions` is by `Grouping::inlined`.
///
/// Cost moves up from callees to callers. A system function hands on all of it. One of the user's
/// keeps what it cost for as many calls as on the other side, unless it is unchanged and a caller
/// was edited.
Explanation explain(const Tally& functions, const std::string& event, double direction);

/// What stands before the culprits in a finding's message.
inline constexpr std::string_view blame_lead = "To blame: ";

/// The first few, as in "To blame: split at words.cpp:14, +8,464, in 34 more calls of malloc."
/// It ends with the rest of the `total` change, unless that is small.
std::string blame_sentence(const std::vector<Blame>& blame, double total);
std::string blame_sentence(const BenchmarkDiff& diff);

}  // namespace tallygrind::detail
