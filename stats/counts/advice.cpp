#include "stats/counts/advice.hpp"

#include <algorithm>

#include "stats/counts/noise.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

// Some system library is nearly always a little short of symbols; these shares make it matter.
constexpr double unnamed_share_to_warn = 0.05;
constexpr double lineless_share_to_warn = 0.25;

void warn_of_missing_symbols(CallgrindStats& stats) {
  const Profile& profile = stats.profile;
  std::vector<double> unnamed(profile.objects.size());
  std::vector<double> lineless(profile.objects.size());
  for (const Profile::Function& function : profile.functions) {
    const bool has_no_file = profile.files[function.file].empty() && function.name != loop_function;
    if (!has_no_file || is_noise(function.name, profile.objects[function.object], stats.noise)) {
      continue;
    }
    (is_unnamed(function.name) ? unnamed : lineless)[function.object] +=
        static_cast<double>(function.self[0]);
  }
  for (const Profile::Function& function : stats.baseline_profile.functions) {
    const auto object =
        std::ranges::find(profile.objects, stats.baseline_profile.objects[function.object]);
    if (object == profile.objects.end() || !is_unnamed(function.name)) continue;
    unnamed[static_cast<std::size_t>(object - profile.objects.begin())] -=
        static_cast<double>(function.self[0]);
  }
  const auto whole = static_cast<double>(stats.denoised() - stats.denoised_baseline());
  std::vector<std::string> gaps;
  for (std::size_t i = 0; i < profile.objects.size() && whole > 0; ++i) {
    if (profile.objects[i].empty()) continue;
    if (unnamed[i] >= unnamed_share_to_warn * whole) {
      gaps.push_back(fmt::format("{} has unnamed functions ({} of the count)", profile.objects[i],
                                 share(std::min(unnamed[i] / whole, 1.0))));
    } else if (lineless[i] >= lineless_share_to_warn * whole &&
               !profile.system_objects.contains(standard_object(profile.objects[i]))) {
      gaps.push_back(profile.objects[i] + " has no source lines");
    }
  }
  if (gaps.empty()) return;
  stats.info.warn(
      WarningCode::missing_symbols,
      fmt::format("Debug symbols are missing: {}. The count is still right. For detail, build "
                  "with -g and do not strip, or install the debug package.",
                  join(gaps, "; ")));
}

}  // namespace

void add_advice(CallgrindStats& stats) {
  if (!stats.baseline_profile.functions.empty() &&
      stats.total() - stats.baseline() < stats.number) {
    stats.info.warn(WarningCode::optimised_away,
                    fmt::format("The statement runs less than one instruction an "
                                "iteration, so it was probably optimised away. {}",
                                keep_advice));
  }
  warn_of_missing_symbols(stats);
  for (const std::string& pattern : globs_among(stats.noise)) {
    if (!matches_any(pattern, stats.profile)) {
      stats.info.warn(WarningCode::unused_noise, unused_noise_warning(pattern));
    }
  }
}

bool matches_any(std::string_view pattern, const Profile& profile) {
  return std::ranges::any_of(profile.functions, [&](const Profile::Function& function) {
    return matches_function(pattern, function.name, profile.objects[function.object]);
  });
}

std::string unused_noise_warning(std::string_view pattern) {
  return fmt::format("The noise pattern \"{}\" matches no function that ran.", pattern);
}

}  // namespace tallygrind::detail
