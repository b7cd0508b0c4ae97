#include "stats/compare/matching.hpp"

#include <algorithm>
#include <set>

#include "stats/counts/noise.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

using Names = std::set<std::string>;

/// Objects that are only listed, with no function in them, do not count.
Names objects_in_use(const Profile& profile) {
  std::vector<bool> used(profile.objects.size());
  for (const Profile::Function& function : profile.functions) used[function.object] = true;
  Names names;
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (used[i]) names.insert(standard_object(profile.objects[i]));
  }
  return names;
}

Names named_functions_in(const Profile& profile, const std::string& object) {
  Names names;
  for (const Profile::Function& function : profile.functions) {
    if (!is_unnamed(function.name) && standard_object(profile.objects[function.object]) == object) {
      names.insert(standard_name(function.name));
    }
  }
  return names;
}

Names without(const Names& names, const Names& others) {
  Names rest;
  std::ranges::set_difference(names, others, std::inserter(rest, rest.end()));
  return rest;
}

bool is_rename(const Sides& sides, const BothSides<Names>& lone) {
  if (lone[0].size() != 1 || lone[1].size() != 1) return false;
  const std::string& from = *lone[0].begin();
  const std::string& to = *lone[1].begin();
  if (!from.ends_with(".so") && !to.ends_with(".so")) return true;
  const Names old_functions = named_functions_in(sides[0]->profile, from);
  return without(old_functions, named_functions_in(sides[1]->profile, to)).size() <
         old_functions.size();
}

/// The whole path components that both end in.
std::string_view common_ending(std::string_view a, std::string_view b) {
  std::size_t length = 0;
  while (length < std::min(a.size(), b.size()) &&
         a[a.size() - 1 - length] == b[b.size() - 1 - length]) {
    ++length;
  }
  const auto starts_component = [&](std::string_view path) {
    return length == path.size() || path[path.size() - 1 - length] == '/';
  };
  while (length > 0 && !(starts_component(a) && starts_component(b))) --length;
  return a.substr(a.size() - length);
}

using ByFileName = std::multimap<std::string_view, std::string_view>;

/// Empty if there is none, or if two are as good.
std::string_view closest(std::string_view path, const ByFileName& candidates) {
  std::string_view best;
  std::size_t longest = 0;
  for (auto [it, end] = candidates.equal_range(file_name(path)); it != end; ++it) {
    const std::size_t length = common_ending(path, it->second).size();
    if (length >= longest) best = length > longest ? it->second : "";
    longest = std::max(longest, length);
  }
  return best;
}

}  // namespace

ObjectNames::ObjectNames(const Sides& sides) {
  const BothSides<Names> used{objects_in_use(sides[0]->profile), objects_in_use(sides[1]->profile)};
  const BothSides<Names> lone{without(used[0], used[1]), without(used[1], used[0])};
  std::string both;
  if (is_rename(sides, lone)) {
    const auto [first, second] = std::minmax(*lone[0].begin(), *lone[1].begin());
    both = first.empty() ? second : fmt::format("{} / {}", first, second);
  }
  for (const CallgrindStats* side : sides) {
    for (const Profile* profile : {&side->profile, &side->baseline_profile}) {
      for (const std::string& object : profile->objects) {
        const std::string standard = standard_object(object);
        const bool is_lone = lone[0].contains(standard) || lone[1].contains(standard);
        names_[object] = names_[standard] = {is_lone && !both.empty() ? both : standard,
                                             is_lone ? "" : standard};
      }
    }
  }
}

BothSides<CallgrindStats> with_shared_functions_merged(const Sides& sides) {
  std::set<std::string_view> shared;
  std::map<std::string_view, bool> is_noisy;
  for (const CallgrindStats* side : sides) {
    std::set<std::string_view> seen;
    for (const Profile::Function& function : side->profile.functions) {
      const bool noisy = is_noise(function.name, side->profile.objects[function.object], {});
      const bool differs = is_noisy.emplace(function.name, noisy).first->second != noisy;
      if (!seen.insert(function.name).second || differs) shared.insert(function.name);
    }
  }
  BothSides<CallgrindStats> merged{*sides[0], *sides[1]};
  for (CallgrindStats& side : merged) {
    side.profile = renamed(side.profile, [&](const Profile::Function& /*function*/,
                                             std::string& name, std::string& object) {
      if (shared.contains(name)) object = "(several objects)";
    });
  }
  return merged;
}

BothSides<std::map<std::string, std::string>> match_files(const Sides& sides) {
  BothSides<std::map<std::string, std::string>> names;
  for (const std::size_t side : {0U, 1U}) {
    for (const std::string& path : sides[side]->profile.files) names[side][path] = path;
    for (const std::string& path : sides[side]->baseline_profile.files) names[side][path] = path;
  }
  BothSides<ByFileName> lone;
  for (const std::size_t side : {0U, 1U}) {
    for (const auto& [path, name] : names[side]) {
      if (!names[1 - side].contains(path)) lone[side].emplace(file_name(path), path);
    }
  }
  for (const auto& [name, path] : lone[0]) {
    const std::string_view counterpart = closest(path, lone[1]);
    if (counterpart.empty() || closest(counterpart, lone[0]) != path) continue;
    names[0][std::string(path)] = names[1][std::string(counterpart)] =
        common_ending(path, counterpart);
  }
  return names;
}

}  // namespace tallygrind::detail
