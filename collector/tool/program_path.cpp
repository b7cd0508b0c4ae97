#include "collector/tool/program_path.hpp"

#include <elf.h>

#include "collector/tool/core.hpp"

// NOLINTBEGIN(readability-identifier-naming): these are the core's own.
extern "C" {
extern UWord* VG_(client_auxv);
/// Older versions lack it, and ask the kernel.
[[gnu::weak]] extern const char* VG_(resolved_exename);
}
// NOLINTEND(readability-identifier-naming)

namespace tallygrind::tool {

void correct_program_path() {
  if (&VG_(resolved_exename) == nullptr) return;
  for (const UWord* entry = VG_(client_auxv); entry[0] != AT_NULL; entry += 2) {
    const NSegment* const code = entry[0] == AT_ENTRY ? VG_(am_find_nsegment)(entry[1]) : nullptr;
    const char* const path = code == nullptr ? nullptr : VG_(am_get_filename)(code);
    if (path != nullptr) VG_(resolved_exename) = VG_(strdup)("tally", path);
  }
}

}  // namespace tallygrind::tool
