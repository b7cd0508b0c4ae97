#pragma once

#include <tallygrind/comparison.hpp>

namespace tallygrind::detail::sass {

/// If `event` is a kernel's widest load or store: what shows that wide accesses were split into
/// narrower ones, though the widest may remain. Otherwise, and if none were, empty.
std::string split_accesses(const BenchmarkDiff& diff, std::string_view event);

/// Where wide accesses have gone without a sign of what took their place.
std::vector<std::string> doubts_about_accesses(const BenchmarkDiff& diff);

}  // namespace tallygrind::detail::sass
