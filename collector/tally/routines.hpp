#pragma once

#include "collector/binaries/binaries.hpp"
#include "collector/tally/sum.hpp"

namespace tallygrind::detail {

/// Of the routines that the tool has heard requests of, those that come with the system. One that
/// the project builds is code like any other. `tuning` is part of each one's build.
std::vector<CallgrindStats::Routine> system_routines(const Sum& sum, Binaries& binaries,
                                                     std::string_view tuning);

/// The variables by which allocators and the C library are tuned, as one text.
std::string tuning_among(const std::map<std::string, std::string>& variables);

}  // namespace tallygrind::detail
