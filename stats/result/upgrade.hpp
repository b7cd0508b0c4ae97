#pragma once

#include <tallygrind/result.hpp>

/// Files of release 0.1 do not state what they are. It is worked out here, as they are read, and
/// nowhere else.
namespace tallygrind::detail {

WarningCode code_of_uncoded(std::string_view warning);

/// For counts without a "scope": sets that, `complete`, the events' descriptions and the method.
void upgrade_counts(Benchmark& benchmark);

}  // namespace tallygrind::detail
