#include "stats/profile/ownership.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "stats/profile/symbols.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view s) { return text.starts_with(s); });
}

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

/// Containers often hold the user's project in /usr/src.
bool is_installed(std::string_view path) {
  return (starts_with_any(path, {"/usr/", "/lib/", "/lib64/", "/bin/", "/sbin/", "/nix/store/"}) &&
          !starts_with_any(path, {"/usr/src/", "/usr/local/src/"})) ||
         contains_any(path, {"/site-packages/", "/dist-packages/", "/vcpkg_installed/",
                             "/.conan2/p/", "/sysroot/usr/"});
}

}  // namespace

std::string normal_path(const std::string& path) {
  // The compiler takes "<stmt>" for a file in the current folder.
  if (path.ends_with('>') && file_name(path).starts_with('<')) return std::string(file_name(path));
  return std::filesystem::path(path).lexically_normal().string();
}

bool is_system_file(std::string_view path) {
  return is_installed(path) || path == "<loop>" ||
         contains_any(path, {"/include/c++/", "/lib/gcc/", "/lib/clang/", "/include/tallygrind/",
                             "/include/benchmark/", "/catch2/benchmark/", "/rustc/",
                             "/targets/x86_64-linux/include/", "/targets/sbsa-linux/include/"});
}

bool is_system_object_path(std::string_view path) {
  return is_installed(path) || is_runtime_library(standard_object(file_name(path)));
}

bool is_runtime_library(std::string_view object) {
  return starts_with_any(
      object, {"libc.so", "libm.so", "libmvec.so", "libdl.so", "librt.so", "libpthread.so", "ld.so",
               "ld-linux", "libstdc++.so", "libc++.so", "libc++abi.so", "libgcc_s.so", "libgomp.so",
               "libomp.so", "libjemalloc.so", "libtcmalloc", "libbenchmark.so", "vgpreload_",
               "libtallygrind_watcher"});
}

bool is_library_function(std::string_view name) {
  return is_unnamed(name) || name == unnamed_code ||
         starts_with_any(bare_name(name), {"std::", "__gnu_cxx::", "benchmark::", "Catch::",
                                           "tallygrind::measuring::", "_start", "(below main)"});
}

}  // namespace tallygrind::detail
