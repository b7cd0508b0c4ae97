#pragma once

#include "stats/profile/callgrind_reader.hpp"

namespace tallygrind::detail {

bool looks_like_annotate(std::string_view head);

/// Reads the function table that `callgrind_annotate` prints, with the calls if `--tree` was on.
/// The text has no line costs, and merges functions of one file and name across objects.
ProfileFile read_annotate(Input& input);

/// The profile rewritten so that `callgrind_annotate` gets it right: that script takes the cost of
/// a `calls=0` call for self cost, believes `summary:`, and merges across objects. `read_annotate`
/// undoes the rewriting.
std::string prepare_for_annotate(Input& profile);

}  // namespace tallygrind::detail
