// The linker puts these in the place of functions of Valgrind's core, to spare work that the tool
// does not need. In a version that has no such function, they are never called.

#include "collector/tool/core.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

/// Source lines are looked up afterwards, and only for what ran. Before 3.20, Valgrind would also
/// give up on clang's DWARF 5.
void __wrap_vgModuleLocal_read_debuginfo_dwarf3() {}

/// It checks each block twice, for faults of Valgrind's own.
void __wrap_sanityCheckIRSB() {}

#ifdef VGA_amd64
/// Valgrind does the work of `pmovmskb` bit by bit, and every string routine has that instruction.
UInt __wrap_h_generic_calc_GetMSBs8x16(ULong high, ULong low) {
  const auto top_bits = [](ULong bytes) {
    return ((bytes & 0x8080808080808080U) * 0x0002040810204081U) >> 56U;
  };
  return static_cast<UInt>(top_bits(high) << 8U | top_bits(low));
}
#endif

struct Section {
  void* image;
  ULong offset;
  ULong bytes;
};
[[gnu::weak]] void __real_vgModuleLocal_read_callframe_info_dwarf3(void* info, Section section,
                                                                   Addr address, Bool is_eh_frame);

/// Only the stack trace of a crash needs these tables, and those of a library such as libtorch take
/// longer to read than it takes to load.
void __wrap_vgModuleLocal_read_callframe_info_dwarf3(void* info, Section section, Addr address,
                                                     Bool is_eh_frame) {
  constexpr ULong most_bytes = 1U << 20U;
  if (section.bytes > most_bytes) return;
  __real_vgModuleLocal_read_callframe_info_dwarf3(info, section, address, is_eh_frame);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
