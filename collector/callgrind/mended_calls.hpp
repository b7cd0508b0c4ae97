#pragma once

#include "collector/binaries/binaries.hpp"
#include "stats/profile/callgrind_reader.hpp"

namespace tallygrind::detail {

/// On ARM64, Valgrind takes a plain branch for a call. Callgrind then misses the return of the
/// function that made it, and books the caller's further work to that function.
///
/// This gives each instruction back to the function that it lies in, and drops the false calls.
/// It cannot tell apart code at the same offset in two files. A function's cost is shared among its
/// callers by their calls.
void mend_calls(ProfileFile& file, Binaries& binaries, const std::string& program);

}  // namespace tallygrind::detail
