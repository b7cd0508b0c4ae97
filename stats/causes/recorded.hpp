#pragma once

#include <tallygrind/comparison.hpp>

namespace tallygrind::detail {

/// Only for builds that have just been measured can the files that did not run be trusted too.
enum class Seen : bool { what_ran, whole_folders };

/// Gives a comparison of these two results its causes, where git is not there to tell the edits.
void find_causes(Comparison& comparison, const Result& before, const Result& after, Seen seen);

}  // namespace tallygrind::detail
