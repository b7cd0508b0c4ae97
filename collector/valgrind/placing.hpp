#pragma once

#include "collector/binaries/binaries.hpp"
#include "collector/child/job.hpp"
#include "stats/profile/callgrind_reader.hpp"

namespace tallygrind::detail {

/// Gives a profile its inlined calls and the text of its lines, while the binaries and the sources
/// are at hand. That uses up its `code`.
void place_in_sources(ProfileFile& file, const Job& job, Binaries& binaries);

}  // namespace tallygrind::detail
