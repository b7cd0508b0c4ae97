#pragma once

#include <string>
#include <string_view>
#include <tallygrind/profile.hpp>
#include <vector>

namespace tallygrind::detail {

/// Why a function is noise: a built-in kind such as "the dynamic loader", or the one of `patterns`
/// that matches it. Empty if it is not noise.
std::string_view noise_kind(std::string_view name, std::string_view object,
                            const std::vector<std::string>& patterns);

/// Among the patterns, it has Python's dictionary look-up judged like any other code. It repeats
/// exactly in what we measure, but not in the profiles of others.
inline constexpr std::string_view judged_lookups = "(not the dictionary look-up)";

/// The first event's self cost in that look-up, where an interpreter has symbols for it.
Cost cost_of_lookups(const Profile& profile);
/// Only the globs.
std::vector<std::string> globs_among(std::vector<std::string> patterns);

struct Totals {
  Costs all;
  Costs denoised;
};

/// Every event in one pass.
Totals totals_of(const Profile& profile, const std::vector<std::string>& patterns);

inline bool is_noise(std::string_view name, std::string_view object,
                     const std::vector<std::string>& patterns) {
  return !noise_kind(name, object, patterns).empty();
}

}  // namespace tallygrind::detail
