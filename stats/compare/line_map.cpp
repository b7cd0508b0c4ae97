#include "stats/compare/line_map.hpp"

#include <algorithm>

#include "stats/compare/matching.hpp"
#include "stats/profile/source_text.hpp"

namespace tallygrind::detail {
namespace {

using Matches = std::map<std::uint32_t, std::uint32_t>;

/// As far as the nearest matched line above it has moved, or else the first of all.
std::uint32_t shifted(const Matches& matches, std::uint32_t line) {
  if (matches.empty()) return line;
  auto near = matches.upper_bound(line);
  if (near != matches.begin()) --near;
  return line + near->second - near->first;
}

/// The lines of `ours` that `theirs` lacks, by the last line of `theirs` before them. A result has
/// only the lines around those that ran, and says nothing of the rest.
std::map<std::uint32_t, std::vector<std::uint32_t>> unmatched(const Profile::Source& ours,
                                                              const Profile::Source& theirs,
                                                              const Matches& matches) {
  std::map<std::uint32_t, std::vector<std::uint32_t>> runs;
  std::uint32_t anchor = 0;
  for (const auto& [number, hash] : ours.lines) {
    if (matches.contains(number)) {
      anchor = matches.at(number);
    } else if (hash != 0) {
      runs[anchor].push_back(number);
    }
  }
  std::erase_if(runs, [&](const auto& run) {
    const std::uint32_t first = run.second.front();
    const bool ends_file = theirs.lines.contains(run.first) && matches.contains(first - 1) &&
                           run.first == theirs.lines.rbegin()->first && run.second.size() == 1;
    const bool starts_file = run.first == 0 && first == 1 && theirs.lines.contains(1);
    return !theirs.lines.contains(shifted(matches, first)) && !ends_file && !starts_file;
  });
  return runs;
}

}  // namespace

LineMap::LineMap(const Sides& sides) {
  const Profile& before = sides[0]->profile;
  const Profile& after = sides[1]->profile;
  const auto shared = match_files(sides);
  std::map<std::string_view, std::uint32_t> by_name;
  for (std::uint32_t file = 0; file < after.files.size(); ++file) {
    names_.push_back(shared[1].at(after.files[file]));
    by_name.emplace(shared[1].at(after.files[file]), file);
  }
  for (std::uint32_t file = 0; file < before.files.size(); ++file) {
    const auto now = by_name.find(shared[0].at(before.files[file]));
    new_files_.push_back(now == by_name.end() ? std::nullopt : std::optional(now->second));
    if (now == by_name.end()) continue;
    const Profile::Source* const old_source = source_of(before, file);
    const Profile::Source* const source = source_of(after, now->second);
    if (old_source != nullptr && source != nullptr) {
      edits_[now->second] = compare(*old_source, *source);
    }
  }
}

LineMap::Edits LineMap::compare(const Profile::Source& before, const Profile::Source& after) {
  if (before.digest == after.digest) return {};
  Edits edits{match_lines(before, after)};
  Matches backwards;
  for (const auto& [old_line, line] : edits.matches) backwards[line] = old_line;
  auto removed = unmatched(before, after, edits.matches);
  for (const auto& [old_anchor, lines] : unmatched(after, before, backwards)) {
    // Lines that stand where others stood are those, changed.
    std::vector<std::uint32_t>& old_lines =
        removed[old_anchor == 0 ? 0 : edits.matches[old_anchor]];
    for (const std::uint32_t line : lines) {
      edits.places.insert({after.file, line});
      if (old_lines.empty()) continue;
      edits.matches[old_lines.front()] = line;
      old_lines.erase(old_lines.begin());
    }
  }
  for (const auto& [anchor, old_lines] : removed) {
    for (const std::uint32_t old_line : old_lines) {
      const auto above = edits.matches.upper_bound(old_line);
      edits.places.insert(
          {after.file, above == edits.matches.begin() ? 0 : std::prev(above)->second, old_line});
    }
  }
  return edits;
}

std::optional<LineMap::Place> LineMap::find(std::uint32_t old_file, std::uint32_t old_line) const {
  const std::optional<std::uint32_t> file = new_files_[old_file];
  if (!file) return std::nullopt;
  if (!is_known(*file) || old_line == 0) return Place{*file, old_line};
  const auto& [matches, places] = edits_.at(*file);
  const auto removed = std::ranges::find(places, old_line, &Place::removed);
  return removed != places.end() ? *removed : Place{*file, shifted(matches, old_line)};
}

}  // namespace tallygrind::detail
