#pragma once

// Snippets get this text too, under any -std, so it has no include and stays within C++11.
namespace tallygrind {

/// Makes the compiler produce `value`, as if unseen code read it. Adds no instruction of its own.
template <typename T>
inline __attribute__((always_inline)) void keep(const T& value) {
  // Offered a register for a large value, GCC copies it.
  if (sizeof(T) <= sizeof(void*)) {  // NOLINT(bugprone-branch-clone)
    __asm__ __volatile__("" : : "r,m"(value) : "memory");
  } else {
    __asm__ __volatile__("" : : "m"(value) : "memory");
  }
}

/// A variable is also taken as changed, so `keep(input)` stops constant folding.
template <typename T>
inline __attribute__((always_inline)) void keep(T& value) {
  __asm__ __volatile__("" : "+m"(value) : : "memory");
}

}  // namespace tallygrind
