#include "harness/workloads/embedded.hpp"

#include <cstdint>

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

TALLYGRIND_EMBED(keep_header, SOURCE_FOLDER "/include/tallygrind/keep.hpp")
TALLYGRIND_EMBED(loop_header, SOURCE_FOLDER "/include/tallygrind/loop.h")
TALLYGRIND_EMBED(gpu_hooks_header, SOURCE_FOLDER "/include/tallygrind/gpu_hooks.h")
TALLYGRIND_EMBED(gpu_timer_header, SOURCE_FOLDER "/include/tallygrind/gpu_timer.cuh")
TALLYGRIND_EMBED(snippet_runtime, BUILT_FOLDER "/libtallygrind_snippet_runtime.a")
TALLYGRIND_EMBED(loader_program, BUILT_FOLDER "/tallygrind_loader")
TALLYGRIND_EMBED(preload_library, BUILT_FOLDER "/libtallygrind_preload.so")
TALLYGRIND_EMBED(launcher_program, BUILT_FOLDER "/tallygrind_launcher")
TALLYGRIND_EMBED(python_driver, SOURCE_FOLDER "/runtime/driver.py")
