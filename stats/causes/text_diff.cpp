#include "stats/causes/text_diff.hpp"

#include <unordered_map>

#include "stats/profile/subsequence.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

using Hunk = BothSides<LineRange>;
using BothLines = BothSides<std::vector<std::string_view>>;

/// The middle one of the lines that each side of the hunk has once.
std::optional<BothSides<std::uint32_t>> anchor_in(const BothLines& lines, const Hunk& hunk) {
  std::unordered_map<std::string_view, BothSides<std::vector<std::uint32_t>>> places;
  for (const std::size_t side : {0U, 1U}) {
    for (std::uint32_t line = hunk[side].first; line < hunk[side].end; ++line) {
      places[lines[side][line]][side].push_back(line);
    }
  }
  std::vector<BothSides<std::uint32_t>> anchors;
  for (std::uint32_t line = hunk[0].first; line < hunk[0].end; ++line) {
    const auto& [before, after] = places[lines[0][line]];
    if (before.size() == 1 && after.size() == 1) anchors.push_back({line, after[0]});
  }
  if (anchors.empty()) return std::nullopt;
  return anchors[anchors.size() / 2];
}

void add_hunks(const BothLines& lines, Hunk hunk, std::vector<Hunk>& hunks) {
  LineRange& before = hunk[0];
  LineRange& after = hunk[1];
  const auto has_both = [&] { return before.first < before.end && after.first < after.end; };
  for (; has_both() && lines[0][before.first] == lines[1][after.first]; ++after.first) {
    ++before.first;
  }
  for (; has_both() && lines[0][before.end - 1] == lines[1][after.end - 1]; --after.end) {
    --before.end;
  }
  BothSides<std::uint32_t> at{before.first, after.first};
  if (const auto anchor = anchor_in(lines, hunk)) {
    add_hunks(lines, {{{at[0], anchor->front()}, {at[1], anchor->back()}}}, hunks);
    add_hunks(lines, {{{anchor->front() + 1, before.end}, {anchor->back() + 1, after.end}}}, hunks);
    return;
  }
  const auto add_until = [&](std::size_t old_line, std::size_t new_line) {
    const BothSides<std::uint32_t> end{static_cast<std::uint32_t>(old_line),
                                       static_cast<std::uint32_t>(new_line)};
    if (at != end) hunks.push_back({{{at[0], end[0]}, {at[1], end[1]}}});
    at = {end[0] + 1, end[1] + 1};
  };
  for_common_subsequence(
      before.end - before.first, after.end - after.first,
      [&](std::size_t i, std::size_t j) {
        return lines[0][before.first + i] == lines[1][after.first + j];
      },
      [&](std::size_t i, std::size_t j) { add_until(before.first + i, after.first + j); });
  add_until(before.end, after.end);
}

}  // namespace

FileChange change_between(BothSides<std::string> paths, BothSides<std::string> texts) {
  FileChange change{std::move(paths), std::move(texts)};
  const BothLines lines{split_lines(change.texts[0]), split_lines(change.texts[1])};
  add_hunks(lines,
            {{{0, static_cast<std::uint32_t>(lines[0].size())},
              {0, static_cast<std::uint32_t>(lines[1].size())}}},
            change.hunks);
  return change;
}

}  // namespace tallygrind::detail
