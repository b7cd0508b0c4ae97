#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>
#include <type_traits>

#include "collector/runtime/processor.hpp"

// The runtime is linked into C programs too, so it uses no part of the C++ library that has code.
namespace tallygrind::runtime {

template <typename T>
long as_word(T value) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<long>(value);
  } else {
    return static_cast<long>(value);
  }
}

/// A system call that bypasses libc. Callgrind books a system call to the code that made it even
/// while collection is off, so ours must not pass through code that the statement may use.
template <typename A = long, typename B = long, typename C = long>
long system_call(long number, A a = 0, B b = 0, C c = 0) {
  return processor::system_call(number, as_word(a), as_word(b), as_word(c));
}

/// With a fourth argument, and 0 as the fifth.
template <typename A>
long system_call(long number, A a, long b, long c, long d) {
  return processor::system_call(number, as_word(a), b, c, d);
}

}  // namespace tallygrind::runtime
