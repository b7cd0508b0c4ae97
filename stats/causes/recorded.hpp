#pragma once

#include <tallygrind/comparison.hpp>

namespace tallygrind::detail {

/// As `find_causes`, for two builds that have just been measured. The edits are then all those
/// between the two folders that their sources lie in.
void find_causes_of_builds(Comparison& comparison, const Result& before, const Result& after);

}  // namespace tallygrind::detail
