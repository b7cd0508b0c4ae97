#include "stats/counts/noise.hpp"

#include <cstring>

#include "stats/profile/symbols.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// Runs for every function of a profile, so the literals keep their lengths known.
template <typename... Literals>
__attribute__((always_inline)) inline bool starts_with_any(std::string_view text,
                                                           const Literals&... starts) {
  return ((text.size() >= sizeof starts - 1 &&
           std::memcmp(&text.front(), starts, sizeof starts - 1) == 0) ||
          ...);
}

bool is_loader(std::string_view name, std::string_view object) {
  // These live in the loader too, but are the steady price of each use of a thread-local.
  if (starts_with_any(name, "__tls_get_addr", "___tls_get_addr", "_dl_tlsdesc_")) return false;
  if (object.empty()) return starts_with_any(name, "_dl_", "do_lookup_x");
  return starts_with_any(object, "ld-linux", "ld-2.", "ld64.so", "ld.so", "ld-musl");
}

bool is_openmp_wait(std::string_view name, std::string_view object) {
  if (starts_with_any(name, "gomp_barrier_wait", "gomp_team_barrier_wait", "__kmp_wait",
                      "__kmp_hardware_timestamp", "__kmp_yield")) {
    return true;
  }
  if (!starts_with_any(object, "libgomp", "libomp", "libiomp")) return false;
  // Distributions strip these libraries, which leaves the waits without names.
  return is_unnamed(name) || contains(name, "wait") || contains(name, "spin") ||
         contains(name, "_barrier_");
}

bool is_python_lookup(std::string_view name) {
  return starts_with_any(name, "lookdict", "_Py_dict_lookup", "unicodekeys_lookup_unicode");
}

}  // namespace

std::string_view noise_kind(std::string_view name, std::string_view object,
                            const std::vector<std::string>& patterns) {
  if (is_loader(name, object)) return "the dynamic loader";
  if (is_openmp_wait(name, object)) return "OpenMP waits";
  if (is_python_lookup(name)) return "Python's dictionary look-up";
  for (const std::string& pattern : patterns) {
    if (matches_function(pattern, name, object)) return pattern;
  }
  return {};
}

Totals totals_of(const Profile& profile, const std::vector<std::string>& patterns) {
  Totals totals;
  for (const Profile::Function& function : profile.functions) {
    totals.all += function.self;
    if (!is_noise(function.name, profile.objects[function.object], patterns)) {
      totals.denoised += function.self;
    }
  }
  return totals;
}

}  // namespace tallygrind::detail
