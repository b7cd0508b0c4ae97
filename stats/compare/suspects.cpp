#include "stats/compare/suspects.hpp"

#include <algorithm>
#include <utility>

#include "stats/counts/events.hpp"
#include "stats/profile/ownership.hpp"
#include "stats/profile/sites.hpp"
#include "stats/profile/source_text.hpp"
#include "stats/profile/symbols.hpp"

namespace tallygrind::detail {

Suspects::Suspects(const Tally& functions, const std::string& event)
    : tally_(functions),
      is_first_event_(require_event(functions.sides[0]->profile, event) == 0),
      lines_(functions, event) {
  const Profile& before = tally_.sides[0]->profile;
  const Profile& after = tally_.sides[1]->profile;
  for (const Profile::Function& function : before.functions) {
    for (const auto& [hash, cost] : function.cost_by_text) old_texts_[hash] += cost;
  }
  for (const Profile::Source& source : after.sources) {
    if (old_texts_.empty()) break;
    for (const auto& [number, hash] : source.lines) new_texts_.insert(hash);
  }
  knows_edits_ = !after.sources.empty() && (!before.sources.empty() || !old_texts_.empty());
}

bool Suspects::is_in_system_object(const std::string& object) const {
  const std::string standard = standard_object(object);
  return is_runtime_library(standard) ||
         std::ranges::any_of(tally_.sides, [&](const CallgrindStats* side) {
           return side->profile.system_objects.contains(standard);
         });
}

bool Suspects::is_own(std::uint32_t entry) {
  const Tally::Entry& known = tally_.entries[entry];
  if (known.name == loop_function) return true;
  const std::size_t side = known.present[1] ? 1 : 0;
  const Profile& profile = tally_.sides[side]->profile;
  const std::vector<const Profile::Function*> functions = lines_.functions_of(entry, side);
  if (functions.empty() || is_in_system_object(profile.objects[functions[0]->object])) return false;
  for (const Profile::Function* function : functions) {
    for (const Profile::Site& site : function->sites) {
      std::uint32_t outermost = site.frame;
      while (const auto outer = profile.frames[outermost].outer) outermost = *outer;
      if (profile.frames[outermost].is_own) return true;
    }
  }
  // A library's template, with some of the user's code inlined into it.
  if (!functions[0]->sites.empty()) {
    return known.present[0] && knows_edits_ && text_of(entry).edits == Edits::some;
  }
  if (functions[0]->file != 0 && is_system_file(profile.files[functions[0]->file])) return false;
  return !is_library_function(known.name);
}

const Suspects::Text& Suspects::text_of(std::uint32_t entry) {
  const auto [known, is_new] = texts_.try_emplace(entry);
  Text& text = known->second;
  if (!is_new) return text;
  text.lines = lines_.of(entry);
  if (!has_old_lines()) {
    compare_with_baseline(entry, text);
    return text;
  }
  for (const auto& [place, line] : text.lines) {
    if (line.is_edited) text.edits = Edits::some;
    if (text.edits == Edits::unknown && lines_.map().is_known(place.file)) text.edits = Edits::none;
  }
  return text;
}

void Suspects::compare_with_baseline(std::uint32_t entry, Text& text) const {
  const Profile& after = tally_.sides[1]->profile;
  std::map<std::uint16_t, Cost> old_costs;
  for (const Profile::Function* function : lines_.functions_of(entry, 0)) {
    for (const auto& [hash, cost] : function->cost_by_text) old_costs[hash] += cost;
  }
  if (old_costs.empty() && tally_.entries[entry].present[0]) return;
  const auto is_gone = [&](const auto& old_line) { return !new_texts_.contains(old_line.first); };
  const bool lost_lines = std::ranges::any_of(old_costs, is_gone);
  for (auto& [place, line] : text.lines) {
    const Profile::Source* const source = source_of(after, place.file);
    if (source == nullptr || !source->lines.contains(place.line)) continue;
    const std::uint16_t hash = source->lines.at(place.line);
    line.is_edited = hash != 0 && !old_texts_.contains(hash);
    if (line.is_edited || lost_lines) text.edits = Edits::some;
    if (text.edits == Edits::unknown) text.edits = Edits::none;
    if (line.is_edited || hash == 0 || !is_first_event_) continue;
    // A line that was in another function has come here by inlining.
    line.self[0] = std::exchange(old_costs.try_emplace(hash, old_texts_.at(hash)).first->second, 0);
  }
}

}  // namespace tallygrind::detail
