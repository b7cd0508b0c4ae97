#pragma once

#include <string_view>

/// Files built into the library, so that it needs none beside it once installed.
namespace tallygrind::detail::embedded {

std::string_view keep_header();
std::string_view loop_header();
std::string_view gpu_hooks_header();
std::string_view gpu_timer_header();
/// The runtime and a `main`, as a static library.
std::string_view snippet_runtime();
/// The program that measures a symbol of a shared library.
std::string_view loader_program();
/// The runtime, for programs that were not built with it.
std::string_view preload_library();
std::string_view frame_hook_library();
/// The files of python/child.
std::string_view python_boot();
std::string_view python_runtime();
std::string_view python_imports();
std::string_view python_frames();
std::string_view python_review();
std::string_view python_snippet();
std::string_view python_fixture();
std::string_view python_calls();
std::string_view python_plugins();
std::string_view python_asv();
std::string_view python_pytest();

}  // namespace tallygrind::detail::embedded
