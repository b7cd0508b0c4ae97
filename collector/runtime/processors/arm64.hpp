#pragma once

// x86_64.hpp says what each of these is for.

#include <sys/auxv.h>

#include <array>
#include <cstddef>

#define TALLYGRIND_CALL_FOURTH_ARGUMENT                                               \
  "stp x29, x30, [sp, -16]!\n.cfi_adjust_cfa_offset 16\n.cfi_offset 30, -8\nblr x3\n" \
  "ldp x29, x30, [sp], 16\n.cfi_adjust_cfa_offset -16\n"

namespace tallygrind::processor {

/// Kernels are built for 4, 16 or 64 KiB.
inline std::size_t page_size() { return ::getauxval(AT_PAGESZ); }

inline long system_call(long number, long a, long b, long c, long d = 0) {
  register long x8 __asm__("x8") = number;
  register long x0 __asm__("x0") = a;
  register long x1 __asm__("x1") = b;
  register long x2 __asm__("x2") = c;
  register long x3 __asm__("x3") = d;
  register long x4 __asm__("x4") = 0;
  __asm__ __volatile__("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4) : "memory");
  return x0;
}

/// ldr x16, 8; br x16
inline constexpr std::array<unsigned char, 16> far_jump{0x50, 0, 0, 0x58, 0, 2, 0x1f, 0xd6};

template <typename Note>
void for_each_feature(Note note) {
  const unsigned long present = ::getauxval(AT_HWCAP);
  if ((present & HWCAP_ASIMD) != 0) note("asimd");
  if ((present & HWCAP_ATOMICS) != 0) note("atomics");
  if ((present & HWCAP_AES) != 0) note("aes");
  if ((present & HWCAP_PMULL) != 0) note("pmull");
  if ((present & HWCAP_SHA2) != 0) note("sha2");
  if ((present & HWCAP_CRC32) != 0) note("crc32");
  if ((present & HWCAP_ASIMDDP) != 0) note("asimddp");
  if ((present & HWCAP_SVE) != 0) note("sve");
}

}  // namespace tallygrind::processor
