#include "stats/compare/function_lines.hpp"

#include <algorithm>
#include <cmath>

#include "stats/counts/events.hpp"
#include "stats/profile/checked_sum.hpp"
#include "stats/profile/name_table.hpp"
#include "stats/profile/ownership.hpp"
#include "stats/profile/sites.hpp"

namespace tallygrind::detail {
namespace {

void add_to(Cost& sum, Cost more) { sum = checked_sum(sum, more); }

/// Self costs by line number.
std::map<std::uint32_t, Cost> within(const FunctionLines::Lines& lines, std::uint32_t file,
                                     std::size_t side) {
  std::map<std::uint32_t, Cost> costs;
  for (const auto& [place, line] : lines) {
    if (place.file == file) costs[place.line] = line.self[side];
  }
  return costs;
}

}  // namespace

BothSides<Cost> FunctionLines::Line::with_calls() const {
  BothSides<Cost> sum = self;
  for (const auto& [callee, cost] : calls) {
    for (const std::size_t side : {0U, 1U}) add_to(sum[side], cost[side]);
  }
  return sum;
}

FunctionLines::FunctionLines(const Tally& functions, const std::string& event)
    : tally_(functions), map_(functions.sides) {
  for (const std::size_t side : {0U, 1U}) {
    events_[side] = require_event(tally_.sides[side]->profile, event);
    for (std::uint32_t i = 0; i < tally_.entry_of[side].size(); ++i) {
      functions_[side].emplace_back(tally_.entry_of[side][i], i);
    }
    std::ranges::sort(functions_[side]);
  }
}

std::vector<const Profile::Function*> FunctionLines::functions_of(std::uint32_t entry,
                                                                  std::size_t side) const {
  std::vector<const Profile::Function*> functions;
  for (auto at = std::ranges::lower_bound(functions_[side], std::pair(entry, 0U));
       at != functions_[side].end() && at->first == entry; ++at) {
    functions.push_back(&tally_.sides[side]->profile.functions[at->second]);
  }
  return functions;
}

FunctionLines::Lines FunctionLines::of_side(std::uint32_t entry, std::size_t side) const {
  const Profile& profile = tally_.sides[side]->profile;
  const std::size_t event = events_[side];
  Lines lines;
  Line nowhere;
  const auto line_at = [&](std::uint32_t file, std::uint32_t number) -> Line& {
    const std::optional place = side == 0 ? map_.find(file, number) : LineMap::Place{file, number};
    return place && file != 0 && number != 0 ? lines[*place] : nowhere;
  };
  for (const Profile::Function* function : functions_of(entry, side)) {
    if (function->sites.empty() || !profile.knows_inlining) {
      for (const Profile::Line& line : function->lines) {
        add_to(line_at(line.file, line.number).self[side], line.self[event]);
      }
    }
    for (const Profile::Site& site : function->sites) {
      const Profile::Frame* const frame = own_frame(profile, site.frame);
      if (frame == nullptr) continue;
      Line& line = line_at(frame->file, frame->line);
      if (frame->outer) line.inlined = &profile.inlined_names[frame->name];
      if (!site.callee) {
        add_to(line.self[side], site.cost[event]);
      } else if (const std::uint32_t callee = tally_.entry_of[side][*site.callee];
                 callee != no_index && callee != entry) {
        add_to(line.calls[callee][side], site.cost[event]);
        const Profile::Frame& innermost = profile.frames[site.frame];
        if (&innermost != frame) line.through[callee] = &profile.inlined_names[innermost.name];
      }
    }
  }
  return lines;
}

/// Without their text, the old lines stay where they were, or all move so that the first or the
/// last ones meet: whichever leaves the least change. The system's files are taken as unchanged.
std::uint32_t FunctionLines::guess_shift(const Lines& before, const Lines& after,
                                         std::uint32_t file) const {
  if (map_.is_known(file) || is_system_file(tally_.sides[1]->profile.files[file])) return 0;
  const auto old_lines = within(before, file, 0);
  const auto new_lines = within(after, file, 1);
  if (old_lines.empty() || new_lines.empty()) return 0;
  const auto change_left = [&](std::uint32_t shift) {
    std::map<std::uint32_t, BothSides<Cost>> pairs;
    for (const auto& [number, cost] : old_lines) pairs[number + shift][0] = cost;
    for (const auto& [number, cost] : new_lines) pairs[number][1] = cost;
    double change = 0;
    for (const auto& [number, costs] : pairs) {
      change += std::abs(per_iteration(costs, tally_.sides).delta);
    }
    return change;
  };
  const std::uint32_t at_start = new_lines.begin()->first - old_lines.begin()->first;
  const std::uint32_t at_end = new_lines.rbegin()->first - old_lines.rbegin()->first;
  if (at_start == 0 && at_end == 0) return 0;
  return std::ranges::min({0U, at_start, at_end}, {}, change_left);
}

FunctionLines::Lines FunctionLines::of(std::uint32_t entry) const {
  Lines lines = of_side(entry, 1);
  const Lines before = of_side(entry, 0);
  std::map<std::uint32_t, std::uint32_t> shifts;
  for (const auto& [place, old_line] : before) {
    if (!shifts.contains(place.file)) shifts[place.file] = guess_shift(before, lines, place.file);
    Line& line = lines[{place.file, place.line + shifts[place.file], place.removed}];
    line.self[0] = old_line.self[0];
    for (const auto& [callee, cost] : old_line.calls) line.calls[callee][0] = cost[0];
  }
  add_edits(lines);
  return lines;
}

void FunctionLines::add_edits(Lines& lines) const {
  std::map<std::uint32_t, std::pair<LineMap::Place, LineMap::Place>> spans;
  for (const auto& [place, line] : lines) {
    spans.try_emplace(place.file, place, place).first->second.second = place;
  }
  for (const auto& [file, span] : spans) {
    if (!map_.is_known(file)) continue;
    const std::set<LineMap::Place>& edits = map_.edits(file);
    std::for_each(edits.lower_bound(span.first), edits.upper_bound(span.second),
                  [&](const LineMap::Place& place) { lines[place].is_edited = true; });
  }
}

}  // namespace tallygrind::detail
