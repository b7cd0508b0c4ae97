#pragma once

#include <array>
#include <cstddef>

/// Within a function of 16 bytes, calls its fourth argument with the first three.
#define TALLYGRIND_CALL_FOURTH_ARGUMENT                                                         \
  "endbr64\npush %rax\n.cfi_adjust_cfa_offset 8\ncall *%rcx\npop %rcx\n.cfi_adjust_cfa_offset " \
  "-8\n"

namespace tallygrind::processor {

inline std::size_t page_size() { return 4096; }

inline long system_call(long number, long a, long b, long c) {
  __asm__ __volatile__("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c) : "rcx", "r11", "memory");
  return number;
}

/// The fifth argument is 0.
inline long system_call(long number, long a, long b, long c, long d) {
  __asm__ __volatile__("mov {%4, %%r10|r10, %4}\nxor {%%r8d, %%r8d|r8d, r8d}\nsyscall"
                       : "+a"(number)
                       : "D"(a), "S"(b), "d"(c), "r"(d)
                       : "rcx", "r8", "r10", "r11", "memory");
  return number;
}

/// Jumps to the address that is stored in its last 8 bytes: jmp *2(%rip).
inline constexpr std::array<unsigned char, 16> far_jump{0xff, 0x25, 2};

/// Those by which glibc and other libraries pick their routines.
template <typename Note>
void for_each_feature(Note note) {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("sse4.2")) note("sse4.2");
  if (__builtin_cpu_supports("avx")) note("avx");
  if (__builtin_cpu_supports("avx2")) note("avx2");
  if (__builtin_cpu_supports("bmi2")) note("bmi2");
  if (__builtin_cpu_supports("fma")) note("fma");
  if (__builtin_cpu_supports("avx512f")) note("avx512f");
}

}  // namespace tallygrind::processor
