#include <algorithm>
#include <array>
#include <tallygrind/callgrind_stats.hpp>

#include "stats/counts/noise.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind {
namespace {

enum class Role : char { none, allocates, frees, helps };

Role entry_role(std::string_view name) {
  static constexpr std::array<std::string_view, 9> allocating{
      "malloc",         "calloc",        "realloc", "reallocarray", "memalign",
      "posix_memalign", "aligned_alloc", "valloc",  "pvalloc"};
  if (name.starts_with("operator new") || name.starts_with("operator delete")) {
    // The placement forms only hand back their argument.
    if (detail::contains(name, ", void*)")) return Role::none;
    return name.starts_with("operator new") ? Role::allocates : Role::frees;
  }
  if (name.starts_with("tc_new")) return Role::allocates;
  if (name.starts_with("tc_delete")) return Role::frees;
  for (const std::string_view prefix : {"__libc_", "__GI___libc_", "je_", "tc_", "mi_"}) {
    detail::consume(name, prefix);
  }
  name = name.substr(0, std::min(name.find('@'), name.find('\'')));
  if (std::ranges::find(allocating, name) != allocating.end()) return Role::allocates;
  return name == "free" || name == "cfree" ? Role::frees : Role::none;
}

/// A function called only from the allocator belongs to it, whatever its name: `posix_memalign`
/// reaches `malloc` through one, and that is a single allocation.
std::vector<Role> find_roles(const Profile& profile) {
  std::vector<Role> roles;
  std::vector<std::uint32_t> outside_callers(profile.functions.size());
  std::vector<const Profile::Function*> pending;
  for (const Profile::Function& function : profile.functions) {
    roles.push_back(entry_role(function.name));
    if (roles.back() != Role::none) pending.push_back(&function);
    for (const Profile::Call& call : function.callees) ++outside_callers[call.callee];
  }
  while (!pending.empty()) {
    const Profile::Function* const function = pending.back();
    pending.pop_back();
    for (const Profile::Call& call : function->callees) {
      if (--outside_callers[call.callee] != 0 || roles[call.callee] != Role::none) continue;
      roles[call.callee] = Role::helps;
      pending.push_back(&profile.functions[call.callee]);
    }
  }
  return roles;
}

}  // namespace

std::optional<AllocatorUse> CallgrindStats::allocator() const {
  if (!detail::has_call_costs(profile)) return std::nullopt;
  const std::vector<Role> roles = find_roles(profile);
  double allocations = 0;
  double cost = 0;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    const Profile::Function& caller = profile.functions[i];
    if (roles[i] != Role::none) continue;
    for (const Profile::Call& call : caller.callees) {
      if (roles[call.callee] == Role::none) continue;
      // Lazy binding makes the loader look like a caller.
      if (detail::is_noise(caller.name, profile.objects[caller.object], {})) continue;
      if (roles[call.callee] == Role::allocates) allocations += static_cast<double>(call.count);
      cost += static_cast<double>(call.inclusive[0]);
    }
  }
  const auto iterations = static_cast<double>(number);
  const double whole = cost > 0 ? per_iteration() * iterations : 0;
  return AllocatorUse{allocations / iterations, whole > 0 ? std::min(cost / whole, 1.0) : 0};
}

}  // namespace tallygrind
