#include "stats/causes/excerpt.hpp"

#include <algorithm>

#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

constexpr std::uint32_t most_lines = 40;
constexpr std::uint32_t context = 2;

LineRange without_comments_around(const Outline& outline, LineRange lines) {
  const std::uint32_t start = lines.first;
  while (lines.first < lines.end && outline.tokens[lines.end - 1].empty()) --lines.end;
  while (lines.first < lines.end && outline.tokens[lines.first].empty()) ++lines.first;
  return lines.first == lines.end ? LineRange{start, start} : lines;
}

std::vector<std::string> lines_in(const Outline& outline, LineRange range) {
  std::vector<std::string> lines;
  for (std::uint32_t line = range.first; line < range.end && line < outline.lines.size(); ++line) {
    const std::string_view whole = outline.lines[line];
    lines.emplace_back(whole.substr(0, whole.find_last_not_of("\r\n") + 1));
  }
  return lines;
}

}  // namespace

Edit excerpt_of(const Patch& patch, std::uint32_t edit, std::optional<std::uint32_t> line) {
  auto [file, lines] = patch.edits()[edit];
  const Patch::File& changed = patch.files()[file];
  const std::uint32_t chosen = line.value_or(lines[1].first);
  if (lines[1].end - lines[1].first > most_lines && lines[1].holds(chosen)) {
    lines[1].first = std::max(lines[1].first + most_lines / 2, chosen) - most_lines / 2;
  }
  for (const std::size_t side : {0U, 1U}) {
    lines[side].end = std::min(lines[side].end, lines[side].first + most_lines);
    lines[side] = without_comments_around(changed.side(side), lines[side]);
  }
  const auto [first, end] = lines[1];
  const bool knows_old_text = changed.knows_old_text || lines[0].first == lines[0].end;
  // A data file may hold what must not be shown, so no more of it is than was edited.
  const std::uint32_t around = changed.after.syntax == Syntax::data ? 0 : context;
  LineRange shown{std::max(first, around) - around, end + around};
  // The lines around stand on both sides, and so end where another edit begins.
  for (const Patch::Edit& other : patch.edits()) {
    if (other.file != file || &other == &patch.edits()[edit]) continue;
    if (other.lines[1].end <= first) shown.first = std::max(shown.first, other.lines[1].end);
    if (other.lines[1].first >= end) shown.end = std::min(shown.end, other.lines[1].first);
  }
  return {.file = changed.paths[1],
          .line = (lines[1].holds(chosen) ? chosen : first) + 1,
          .old_text = knows_old_text ? join(lines_in(changed.before, lines[0]), "\n") : "",
          .new_text = join(lines_in(changed.after, lines[1]), "\n"),
          .first_line = first + 1,
          .old_first_line = lines[0].first + 1,
          .knows_old_text = knows_old_text,
          .above = lines_in(changed.after, {shown.first, first}),
          .below = lines_in(changed.after, {end, shown.end})};
}

}  // namespace tallygrind::detail
