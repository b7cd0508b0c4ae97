#pragma once

#include <tallygrind/comparison.hpp>

namespace tallygrind::detail::sass {

/// What shows that wide accesses were split into narrower ones, though the widest may remain. Empty
/// if none were. `guard` is `widest_load` or `widest_store`.
std::string split_accesses(const BenchmarkDiff& diff, std::string_view guard);

/// Shorter code is no better for spilling, or for moving less at a time.
bool has_worsened(const BenchmarkDiff& diff);

}  // namespace tallygrind::detail::sass
