#pragma once

#include "stats/compare/tally.hpp"

/// What the two call graphs say about a change. Both take a tally of self cost by function.
namespace tallygrind::detail {

/// `changed_rows`, but functions between which inlining moved cost are one row, their net.
///
/// The sign of inlining is a call that only one build makes, with the callee's cost going one way
/// and the caller's the other, by amounts within a factor of two.
std::vector<DiffRow> rows_net_of_inlining(const Tally& tally);

/// From the outermost caller to `row`, along the calls whose cost changed most in its direction.
std::vector<std::string> call_path_to(const Tally& tally, const DiffRow& row);

}  // namespace tallygrind::detail
