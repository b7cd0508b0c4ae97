#pragma once

#include "stats/compare/tally.hpp"

namespace tallygrind::detail {

/// `changed_rows` by function, but functions between which inlining moved cost are one row, their
/// net.
///
/// The sign of inlining is a call that only one build makes, with the callee's cost going one way
/// and the caller's the other, by amounts within a factor of two. Debug information, where
/// there is any, must confirm it.
std::vector<DiffRow> rows_net_of_inlining(const Tally& tally);

}  // namespace tallygrind::detail
