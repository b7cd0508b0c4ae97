#pragma once

#include <tallygrind/comparison.hpp>

namespace tallygrind::detail {

/// Both are of the first commit that is over a limit. Earlier commits may have drifted up to the
/// limit, so this explains by `since_parent`, and keeps the verdicts of `since_good`.
Comparison blamed_on_commit(Comparison since_good, Comparison since_parent);

}  // namespace tallygrind::detail
