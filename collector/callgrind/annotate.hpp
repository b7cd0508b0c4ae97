#pragma once

#include "collector/valgrind/valgrind.hpp"
#include "stats/profile/callgrind_reader.hpp"

namespace tallygrind::detail {

/// Throws if it is missing.
std::filesystem::path annotate_script(const Valgrind& valgrind);
ProfileFile read_through_annotate(const Valgrind& valgrind, Input& dump);

}  // namespace tallygrind::detail
