#include "stats/counts/noise.hpp"

#include <algorithm>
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

/// Whether a C function, under any suffix of the compiler's or Callgrind's, is one of `names`.
bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name.substr(0, name.find_first_of(".'@"))) != 0;
}

bool is_loader(std::string_view name, std::string_view object) {
  // These live in the loader too, but are the steady price of a thread-local, and of a throw.
  if (starts_with_any(name, "__tls_get_addr", "___tls_get_addr", "_dl_tlsdesc_")) return false;
  if (starts_with_any(name, "_dl_find_object") && is_one_of(name, {"_dl_find_object"})) {
    return false;
  }
  if (object.empty()) {
    // C reserves the prefix, but C++ code may have it within a namespace or with parameters.
    return starts_with_any(name, "_dl_", "do_lookup_x") &&
           name.find_first_of(":(") == std::string_view::npos &&
           (name[0] == '_' || is_one_of(name, {"do_lookup_x"}));
  }
  if (!starts_with_any(object, "ld-", "ld.so", "ld64.so")) return false;
  // Not musl's, which is its whole C library too.
  const std::string standard = standard_object(object);
  return standard == "ld.so" || standard == "ld64.so" || glob_match("ld-linux*.so", standard);
}

bool is_openmp_wait(std::string_view name, std::string_view object) {
  // By name alone, for a runtime that is linked in.
  if (starts_with_any(name, "__kmp_wait", "__kmp_hardware_timestamp", "__kmp_yield")) return true;
  if (starts_with_any(name, "gomp_") &&
      is_one_of(name, {"gomp_barrier_wait", "gomp_barrier_wait_end", "gomp_barrier_wait_last",
                       "gomp_team_barrier_wait", "gomp_team_barrier_wait_end",
                       "gomp_team_barrier_wait_final", "gomp_team_barrier_wait_cancel",
                       "gomp_team_barrier_wait_cancel_end"})) {
    return true;
  }
  if (!starts_with_any(object, "libgomp", "libomp", "libiomp") ||
      !is_one_of(standard_object(object),
                 {"libgomp", "libomp", "libomp5", "libiomp", "libiomp5"})) {
    return false;
  }
  // Distributions strip these libraries, which leaves the waits without names.
  return is_unnamed(name) || contains(name, "wait") || contains(name, "spin") ||
         contains(name, "_barrier_");
}

bool is_python_lookup(std::string_view name, std::string_view object) {
  if (starts_with_any(name, "_Py_dict_lookup")) return true;
  return starts_with_any(name, "lookdict", "unicodekeys_lookup_unicode") &&
         (object.empty() || starts_with_any(object, "python", "libpython")) &&
         is_one_of(name, {"lookdict", "lookdict_index", "lookdict_split", "lookdict_string",
                          "lookdict_unicode", "lookdict_unicode_nodummy",
                          "unicodekeys_lookup_unicode", "unicodekeys_lookup_unicode_threadsafe"});
}

}  // namespace

std::string_view noise_kind(std::string_view name, std::string_view object,
                            const std::vector<std::string>& patterns) {
  if (is_loader(name, object)) return "the dynamic loader";
  if (is_openmp_wait(name, object)) return "OpenMP waits";
  if (is_python_lookup(name, object) && std::ranges::count(patterns, judged_lookups) == 0) {
    return "Python's dictionary look-up";
  }
  for (const std::string& pattern : patterns) {
    if (matches_function(pattern, name, object)) return pattern;
  }
  return {};
}

Cost cost_of_lookups(const Profile& profile) {
  Cost cost = 0;
  for (const Profile::Function& function : profile.functions) {
    if (is_python_lookup(function.name, profile.objects[function.object])) cost += function.self[0];
  }
  return cost;
}

std::vector<std::string> globs_among(std::vector<std::string> patterns) {
  std::erase(patterns, judged_lookups);
  return patterns;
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
