#include "stats/causes/recorded.hpp"

#include <algorithm>

#include "stats/causes/folders.hpp"
#include "stats/causes/inference.hpp"
#include "stats/causes/text_diff.hpp"
#include "stats/compare/line_map.hpp"
#include "stats/compare/matching.hpp"
#include "stats/io/files.hpp"
#include "stats/profile/ownership.hpp"
#include "stats/profile/source_text.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

/// What the results hold of one source file, over all the benchmarks that have moved.
struct HeldFile {
  BothSides<std::string> paths{};
  BothSides<std::optional<Profile::Source>> sources{};
  /// Benchmarks have different texts under this name, as snippets do.
  bool is_ambiguous = false;

  /// As it was measured, if that is still to be had.
  std::optional<std::string> text(std::size_t side) const {
    const std::optional<Profile::Source>& source = sources[side];
    if (!source || is_ambiguous) return std::nullopt;
    std::error_code absent;
    std::string text = source->text;
    if (text.empty() && is_code(paths[side]) && fs::is_regular_file(paths[side], absent)) {
      text = read_if_present(paths[side]);
    }
    return source_digest(text) == source->digest ? std::optional(std::move(text)) : std::nullopt;
  }
};

/// By the name that both sides share.
using HeldFiles = std::map<std::string, HeldFile>;

HeldFiles files_held(const MovedSides& moved) {
  HeldFiles files;
  const std::string here = (fs::current_path() / "").string();
  for (const std::optional<Sides>& sides : moved) {
    if (!sides) continue;
    const auto names = match_files(*sides);
    for (const std::size_t side : {0U, 1U}) {
      const Profile& profile = (*sides)[side]->profile;
      for (const Profile::Source& source : profile.sources) {
        const std::string& path = profile.files[source.file];
        const std::string name = normal_path(names[side].at(path));
        HeldFile& file = files[name.substr(name.starts_with(here) ? here.size() : 0)];
        file.paths[side] = normal_path(path);
        Profile::Source& known =
            file.sources[side] ? *file.sources[side] : file.sources[side].emplace(source);
        known.lines.insert(source.lines.begin(), source.lines.end());
        file.is_ambiguous = file.is_ambiguous || known.digest != source.digest;
      }
    }
  }
  return files;
}

/// Where the old text is gone, its hashes still tell which lines of the new one were edited. This
/// gives the new text with a stand-in for each old line that differs, and where the old lines are
/// in that.
std::pair<std::string, Sources::Renumbering> old_text_by_hashes(
    const BothSides<Profile::Source>& sources, const std::string& new_text) {
  BothSides<CallgrindStats> sides;
  for (const std::size_t side : {0U, 1U}) {
    sides[side].profile = {.files = {""}, .sources = {sources[side]}};
    sides[side].profile.sources[0].file = 0;
  }
  const LineMap map({&sides.front(), &sides.back()});
  std::multimap<LineMap::Place, std::uint32_t> old_lines;
  for (const auto& [number, hash] : sources[0].lines) {
    if (hash != 0) old_lines.emplace(map.find(0, number).value(), number);
  }
  const std::vector<std::string_view> lines = source_lines(new_text);
  std::set<LineMap::Place> places = map.edits(0);
  for (std::uint32_t number = 1; number <= lines.size(); ++number) places.insert({0, number});
  std::string text;
  Sources::Renumbering numbers;
  std::uint32_t count = 0;
  for (const LineMap::Place& place : places) {
    const bool is_edited = map.edits(0).contains(place);
    if (is_edited && !old_lines.contains(place)) continue;
    // A deleted line is indented like the next.
    const std::size_t index = place.removed == 0 ? place.line - 1 : place.line;
    const std::string_view line = index < lines.size() ? lines[index] : "";
    const std::size_t indent = std::min(line.find_first_not_of(" \t"), line.size());
    text.append(line.substr(0, indent)).append(is_edited ? "? " : "");
    text.append(place.removed == 0 ? line.substr(indent) : ";").append("\n");
    ++count;
    for (auto [old, end] = old_lines.equal_range(place); old != end; ++old) {
      numbers[old->second] = count;
    }
  }
  return {std::move(text), std::move(numbers)};
}

/// The two folders that most of the sources lie in, if they are two.
std::optional<BothSides<fs::path>> folders_of(const HeldFiles& files) {
  std::map<BothSides<fs::path>, int> votes;
  for (const auto& [name, file] : files) {
    if (file.paths[0] == file.paths[1] || !file.text(0) || !file.text(1)) continue;
    BothSides<fs::path> folders{file.paths[0], file.paths[1]};
    while (folders[0].filename() == folders[1].filename() && folders[0].has_relative_path()) {
      folders = {folders[0].parent_path(), folders[1].parent_path()};
    }
    if (folders[0].has_relative_path() && folders[1].has_relative_path()) ++votes[folders];
  }
  if (votes.empty()) return std::nullopt;
  return std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
}

void price_folders(Comparison& comparison, const MovedSides& moved, const HeldFiles& files,
                   const BothSides<fs::path>& folders) {
  std::set<std::string> paths;
  for (const auto& [name, file] : files) {
    const std::string path = fs::path(file.paths[1]).lexically_relative(folders[1]);
    if (!path.empty() && !path.starts_with("..")) paths.insert(path);
  }
  const Patch patch(changes_between(folders));
  Sources sources(patch, std::move(paths),
                  [&](const std::string& path) { return read_if_present(folders[1] / path); });
  state_causes(comparison, infer_causes(comparison, moved, sources), patch);
}

void price_held(Comparison& comparison, const MovedSides& moved, const HeldFiles& files) {
  std::vector<FileChange> changes;
  std::map<std::uint32_t, Sources::Renumbering> old_numbers;
  std::set<std::string> unchanged;
  bool has_both_sides = false;
  bool lacks_text = false;
  bool is_all_held = !files.empty();
  for (const auto& [name, file] : files) {
    const auto& [before, after] = file.sources;
    has_both_sides = has_both_sides || (before && after);
    const std::optional<std::string> text = file.text(1);
    is_all_held = is_all_held && text && after && !after->text.empty();
    const bool is_edited = before && after && before->digest != after->digest;
    lacks_text = lacks_text || (is_edited && !text);
    if (!text) continue;
    if (!is_edited) {
      unchanged.insert(name);
    } else if (const std::optional<std::string> old_text = file.text(0)) {
      changes.push_back(change_between({name, name}, {*old_text, *text}));
    } else {
      auto [stand_in, numbers] = old_text_by_hashes({*before, *after}, *text);
      old_numbers[static_cast<std::uint32_t>(changes.size())] = std::move(numbers);
      changes.push_back(change_between({name, name}, {std::move(stand_in), *text}));
      changes.back().knows_old_text = false;
    }
  }
  const Patch patch(std::move(changes));
  Sources sources(patch, std::move(unchanged),
                  [&](const std::string& name) { return files.at(name).text(1).value_or(""); });
  sources.old_numbers = std::move(old_numbers);
  sources.may_lack_edits = !is_all_held;
  state_causes(comparison, infer_causes(comparison, moved, sources), patch);
  if (is_all_held || std::ranges::all_of(comparison.benchmarks, [](const BenchmarkDiff& diff) {
        return diff.unexplained == 0;
      })) {
    return;
  }
  comparison.unseen_edits = "A result holds only the source lines near those that ran.";
  if (lacks_text) comparison.unseen_edits = "The new side's source is not here as it was measured.";
  if (!has_both_sides) {
    comparison.unseen_edits =
        "A baseline file, a raw profile or a build without -g holds too little of its source.";
  }
}

}  // namespace

void find_causes(Comparison& comparison, const Result& before, const Result& after, Seen seen) {
  if (std::ranges::none_of(comparison.benchmarks, has_moved_count)) return;
  const std::vector<Pair> pairs = pair_up(before, after, comparison.options.renamed);
  const MovedSides moved = sides_that_moved(comparison, pairs);
  const HeldFiles files = files_held(moved);
  if (const auto folders = seen == Seen::whole_folders ? folders_of(files) : std::nullopt) {
    price_folders(comparison, moved, files, *folders);
  } else {
    price_held(comparison, moved, files);
  }
}

}  // namespace tallygrind::detail

namespace tallygrind {

Comparison diff(const Result& before, const Result& after, const DiffOptions& options) {
  Comparison comparison = detail::diff_without_causes(before, after, options);
  detail::find_causes(comparison, before, after, detail::Seen::what_ran);
  return comparison;
}

}  // namespace tallygrind
