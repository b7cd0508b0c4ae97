#pragma once

#include <tallygrind/comparison.hpp>

namespace tallygrind::detail {

/// What stands before the culprits in a finding's message.
inline constexpr std::string_view blame_lead = "To blame: ";

/// The first few, as in "To blame: split at words.cpp:14, +8,464, in 34 more calls of malloc."
/// It ends with the rest of the `total` change, unless that is small.
std::string blame_sentence(const std::vector<Blame>& blame, double total);
std::string blame_sentence(const BenchmarkDiff& diff);
/// Such as "parse at json.cpp:12".
std::string blamed_place(const Blame& blame);

}  // namespace tallygrind::detail
