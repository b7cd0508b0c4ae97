#pragma once

#include <cstdint>
#include <string_view>

/// At file scope: defines `std::string_view tallygrind::detail::embedded::name()`, which gives the
/// bytes that `file` had when this was built.
#define TALLYGRIND_EMBED(name, file)                                                             \
  __asm__(                                                                                       \
      ".pushsection .rodata\n.balign 8\n"                                                        \
      "tallygrind_" #name                                                                        \
      "_size: .quad 2f - 1f\n"                                                                   \
      "tallygrind_" #name ":\n1: .incbin \"" file                                                \
      "\"\n2:\n"                                                                                 \
      ".popsection");                                                                            \
  extern "C" __attribute__((visibility("hidden"))) const char tallygrind_##name[];               \
  extern "C" __attribute__((visibility("hidden"))) const std::uint64_t tallygrind_##name##_size; \
  std::string_view tallygrind::detail::embedded::name() {                                        \
    return {tallygrind_##name, tallygrind_##name##_size};                                        \
  }
