#include "collector/tool/roles.hpp"

#include <array>

#include "collector/tool/extents.hpp"
#include "collector/tool/settings.hpp"

namespace tallygrind::tool {
namespace {

using enum Role::Kind;

struct NamedRole {
  const char* glob;
  Role role;
};

constexpr Role sized_first{allocates, 0};
constexpr Role aligned_first{.kind = allocates, .size = 1, .alignment = 0};
constexpr Role aligned_second{.kind = allocates, .size = 0, .alignment = 1};
constexpr Role resizing{.kind = allocates, .size = 1, .old_block = 0};

/// Valgrind knows a function by the shortest of its names, which may have any of these in front.
constexpr std::array allocator_prefixes{"",    "__libc_", "je_",       "_rjem_",
                                        "tc_", "mi_",     "scalable_", "rp"};

constexpr auto prefixed_roles = std::to_array<NamedRole>(
    {{"malloc", sized_first},
     {"valloc", sized_first},
     {"pvalloc", sized_first},
     {"mallocx", sized_first},
     {"calloc", {allocates, 1, 0}},
     {"memalign", aligned_first},
     {"aligned_alloc", aligned_first},
     {"posix_memalign", {.kind = allocates, .size = 2, .place = 0, .alignment = 1}},
     {"realloc", resizing},
     {"rallocx", resizing},
     {"reallocarray", {allocates, 2, 1, 0}},
     {"free", {frees}},
     {"cfree", {frees}},
     {"free_sized", {frees}},
     {"free_aligned_sized", {frees}},
     {"dallocx", {frees}},
     {"sdallocx", {frees}}});

constexpr auto whole_roles =
    std::to_array<NamedRole>({{"operator new*(unsigned long)", sized_first},
                              {"operator new*(unsigned long, std::nothrow_t const&)", sized_first},
                              {"operator new*(unsigned long, std::align_val_t*)", aligned_second},
                              {"operator delete*(void?)", {frees}},
                              {"operator delete*(void?, unsigned long*)", {frees}},
                              {"operator delete*(void?, std::*)", {frees}},
                              {"tc_new*", sized_first},
                              {"tc_delete*", {frees}},
                              {"mi_new", sized_first},
                              {"mi_new_aligned*", sized_first},
                              {"mi_new_nothrow", sized_first},
                              {"mi_zalloc", sized_first},
                              {"mi_?alloc_aligned", sized_first},
                              {"mi_?alloc_small", sized_first},
                              {"mi_realloc_aligned", resizing},
                              {"mi_free_size*", {frees}},
                              {"mi_free_aligned", {frees}},
                              {"scalable_aligned_malloc", sized_first},
                              {"scalable_aligned_free", {frees}},
                              {"runtime.mallocgc", {unfollowed}},
                              {"GC_malloc*", {unfollowed}},
                              {"mi_heap_*alloc*", {unfollowed}},
                              {"sn_*alloc", {unfollowed}}});

/// Callgrind dumps on entering these, and so has the few instructions from there to the fork in
/// both processes. Doing the same keeps its totals.
constexpr std::array forking{"fork",  "_Fork",    "vfork", "syscall.rawVforkSyscall*",
                             "clone", "__spawnix"};

Role allocating_role(const char* name) {
  for (const auto& [glob, role] : whole_roles) {
    if (VG_(string_match)(glob, name) != 0) return role;
  }
  for (const char* prefix : allocator_prefixes) {
    const SizeT length = VG_(strlen)(prefix);
    if (VG_(strncmp)(name, prefix, length) != 0) continue;
    for (const auto& [rest, role] : prefixed_roles) {
      if (VG_(strcmp)(rest, &name[length]) == 0) return role;
    }
  }
  return {};
}

Role role_in_library(const char* symbol, const char* object_path) {
  // Without a version, as in "free@@GLIBC_2.2.5". No name that we look for is longer.
  std::array<char, 96> name{};
  VG_(strncpy)(name.data(), symbol, name.size() - 1);
  name[VG_(strcspn)(name.data(), "@")] = '\0';
  Role role = allocating_role(name.data());
  // Outside an allocator's own library, these only call the routines that do the work.
  const bool is_wrapper = VG_(string_match)("operator *", name.data()) != 0 &&
                          VG_(string_match)("*/lib*malloc*.so*", object_path) == 0;
  if (role.kind == allocates && !is_wrapper) role.extent = Extent::allocated;
  if (role.kind == frees && !is_wrapper) role.extent = Extent::freed;
  if (role.kind == none) role.extent = extent_of_string_routine(name.data());
  if (!settings.watches_memory) role.kind = none;
  if (!settings.records_requests) role.extent = Extent::none;
  return role;
}

}  // namespace

Role role_of(const char* name, const char* object_path) {
  if (VG_(string_match)("_dl_runtime_resolve*", name) != 0) return {resolves};
  if (matches_any(settings.left_out, name)) return {left_out};
  if (settings.follows && matches_any(forking, name)) return {forks};
  return role_in_library(name, object_path);
}

bool is_steady(const char* name) { return matches_any(settings.steady, name); }

bool is_glue(const char* name) { return settings.splits_glue && matches_any(settings.glue, name); }

}  // namespace tallygrind::tool
