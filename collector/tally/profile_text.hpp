#pragma once

#include "collector/binaries/binaries.hpp"
#include "collector/child/job.hpp"
#include "collector/tally/sum.hpp"

namespace tallygrind::detail {

/// In Callgrind's format, with the source line of each address.
std::string profile_text(const Sum& sum, Binaries& binaries, const Recording& recording);

}  // namespace tallygrind::detail
