#include "stats/compare/refactorings.hpp"

#include <algorithm>

#include "stats/profile/rewrite.hpp"
#include "stats/profile/source_text.hpp"
#include "stats/profile/symbols.hpp"

namespace tallygrind::detail {
namespace {

using Hashes = std::set<std::uint16_t>;

/// Of the function's own lines that ran, without those that every function has.
void add_hashes(Hashes& hashes, const Profile& profile, const Profile::Function& function) {
  static const Hashes everyones{0, line_hash("{", ""), line_hash("}", "")};
  for (const Profile::Site& site : function.sites) {
    const Profile::Frame* frame = &profile.frames[site.frame];
    while (frame->outer) frame = &profile.frames[*frame->outer];
    const Profile::Source* const source = frame->is_own ? source_of(profile, frame->file) : nullptr;
    if (source == nullptr || !source->lines.contains(frame->line)) continue;
    if (const std::uint16_t hash = source->lines.at(frame->line); !everyones.contains(hash)) {
      hashes.insert(hash);
    }
  }
}

/// The user's functions of one side that the other has neither as such nor inlined.
std::map<std::string, Hashes> only_in(const Profile& profile, const Profile& other) {
  std::set<std::string_view> as_spelt;
  for (const Profile::Function& function : other.functions) as_spelt.insert(function.name);
  std::map<std::string, Hashes> lone;
  for (const Profile::Function& function : profile.functions) {
    if (function.sites.empty() || as_spelt.contains(function.name)) continue;
    add_hashes(lone[standard_name(function.name)], profile, function);
  }
  if (lone.empty()) return lone;
  for (const std::string_view name : as_spelt) lone.erase(standard_name(name));
  for (const std::string& name : other.inlined_names) lone.erase(name);
  return lone;
}

/// 0 if they are too unlike.
double likeness(const std::pair<const std::string, Hashes>& before,
                const std::pair<const std::string, Hashes>& after) {
  const auto common = static_cast<double>(std::ranges::count_if(
      before.second, [&](std::uint16_t hash) { return after.second.contains(hash); }));
  if (common == 0) return 0;
  const double share = 2 * common / static_cast<double>(before.second.size() + after.second.size());
  if (share >= 0.25 && bare_name(before.first) == bare_name(after.first)) return 1 + share;
  return common >= 2 && share >= 0.5 ? share : 0;
}

}  // namespace

Renames refactored_functions(const Sides& sides) {
  constexpr std::size_t most_pairs = 100'000;
  if (sides[0]->profile.sources.empty() || sides[1]->profile.sources.empty()) return {};
  const auto gone = only_in(sides[0]->profile, sides[1]->profile);
  if (gone.empty()) return {};
  const auto added = only_in(sides[1]->profile, sides[0]->profile);
  if (gone.size() * added.size() > most_pairs) return {};
  std::multimap<double, BothSides<std::string>, std::greater<>> ranked;
  for (const auto& before : gone) {
    for (const auto& after : added) {
      if (const double rank = likeness(before, after); rank > 0) {
        ranked.insert({rank, {before.first, after.first}});
      }
    }
  }
  Renames renames;
  std::set<std::string> taken;
  for (const auto& [rank, names] : ranked) {
    if (!renames.contains(names[0]) && taken.insert(names[1]).second) {
      renames.emplace(names[0], names[1]);
    }
  }
  return renames;
}

CallgrindStats with_functions_renamed(CallgrindStats stats, const Renames& renames) {
  stats.profile = renamed(stats.profile, [&](const Profile::Function& /*function*/,
                                             std::string& name, std::string& /*object*/) {
    if (const auto now = renames.find(standard_name(name)); now != renames.end()) {
      name = now->second;
    }
  });
  return stats;
}

}  // namespace tallygrind::detail
