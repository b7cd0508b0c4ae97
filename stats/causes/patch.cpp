#include "stats/causes/patch.hpp"

#include <algorithm>
#include <utility>

#include "stats/profile/subsequence.hpp"

namespace tallygrind::detail {
namespace {

/// A line's tokens, with one mark for every name.
std::string shape_of(const Tokens& tokens) {
  std::string shape;
  for (const std::string_view token : tokens) {
    shape.append(is_name(token) ? "\n" : token).append(" ");
  }
  return shape;
}

std::vector<std::uint32_t> lines_with_code(const Outline& outline, LineRange range) {
  std::vector<std::uint32_t> lines;
  for (std::uint32_t line = range.first; line < range.end; ++line) {
    if (!outline.tokens[line].empty()) lines.push_back(line);
  }
  return lines;
}

/// Pairs the lines with code in a hunk that have equal keys.
template <typename KeyOf>
std::vector<BothSides<std::uint32_t>> pair_lines(const Patch::File& file,
                                                 const BothSides<LineRange>& hunk, KeyOf key_of) {
  BothSides<std::vector<std::uint32_t>> lines;
  BothSides<std::vector<std::string>> keys;
  for (const std::size_t side : {0U, 1U}) {
    lines[side] = lines_with_code(file.side(side), hunk[side]);
    for (const std::uint32_t line : lines[side]) keys[side].push_back(key_of(side, line));
  }
  std::vector<BothSides<std::uint32_t>> pairs;
  for_common_subsequence(
      keys[0].size(), keys[1].size(),
      [&](std::size_t i, std::size_t j) { return keys[0][i] == keys[1][j]; },
      [&](std::size_t i, std::size_t j) { pairs.push_back({lines[0][i], lines[1][j]}); });
  return pairs;
}

/// The lines in which a name that is declared at `line` can be used, and whether they are a
/// function's.
std::pair<LineRange, bool> scope_of(const Outline& outline, std::uint32_t line,
                                    std::string_view name) {
  const std::optional<std::uint32_t> statement = outline.statement_at(line);
  const std::optional<std::uint32_t> head =
      statement ? outline.statements[*statement].function : std::nullopt;
  if (!head || !outline.locals_of(*head).contains(name)) {
    return {{0, static_cast<std::uint32_t>(outline.lines.size())}, false};
  }
  const Outline::Statement& function = outline.statements[*head];
  return {{function.first_line, outline.statements[function.end - 1].end_line}, true};
}

bool is_used_in(const Outline& outline, LineRange scope, std::string_view name) {
  return std::any_of(outline.tokens.begin() + scope.first, outline.tokens.begin() + scope.end,
                     [&](const Tokens& tokens) { return std::ranges::count(tokens, name) != 0; });
}

}  // namespace

Patch::File::File(FileChange change)
    : paths(std::move(change.paths)),
      hunks(std::move(change.hunks)),
      is_whole(change.is_whole),
      knows_old_text(change.knows_old_text),
      before(paths[0], std::move(change.texts[0])),
      after(paths[1], std::move(change.texts[1])),
      kept(before.lines.size()) {}

Patch::Patch(std::vector<FileChange> changes) {
  for (FileChange& change : changes) {
    File& file = files_.emplace_back(std::move(change));
    if (file.is_whole || file.before.syntax == Syntax::data) continue;
    for (const BothSides<LineRange>& hunk : file.hunks) find_renamings(file, hunk);
  }
  for (std::uint32_t index = 0; index < files_.size(); ++index) {
    File& file = files_[index];
    const auto old_size = static_cast<std::uint32_t>(file.before.lines.size());
    if (file.is_whole) {
      edits_.push_back(
          {index, {{{0, old_size}, {0, static_cast<std::uint32_t>(file.after.lines.size())}}}});
      continue;
    }
    BothSides<std::uint32_t> at{};
    const auto keep_until = [&](std::uint32_t old_line) {
      while (at[0] < old_line) file.kept[at[0]++] = at[1]++;
    };
    for (const BothSides<LineRange>& hunk : file.hunks) {
      keep_until(hunk[0].first);
      add_edits(index, hunk);
      at = {hunk[0].end, hunk[1].end};
    }
    keep_until(old_size);
  }
  find_moves();
}

// A declaration has another name, the old one is gone from its scope, and the new one was not
// there.
void Patch::find_renamings(File& file, const BothSides<LineRange>& hunk) {
  const auto shape = [&](std::size_t side, std::uint32_t line) {
    return shape_of(file.side(side).tokens[line]);
  };
  for (const auto& [old_line, new_line] : pair_lines(file, hunk, shape)) {
    const Tokens& before = file.before.tokens[old_line];
    const Tokens& after = file.after.tokens[new_line];
    for (std::size_t at = 0; at < before.size(); ++at) {
      if (before[at] == after[at] || !is_declared_at(before, at, file.before.syntax)) continue;
      const auto [old_scope, is_local] = scope_of(file.before, old_line, before[at]);
      if (is_used_in(file.before, old_scope, after[at]) ||
          is_used_in(file.after, scope_of(file.after, new_line, after[at]).first, before[at])) {
        continue;
      }
      (is_local ? file.renamed_locals[old_scope.first] : renamed_).emplace(before[at], after[at]);
    }
  }
}

std::string_view Patch::new_name(const File& file, std::uint32_t old_line,
                                 std::string_view token) const {
  const std::optional<std::uint32_t> statement = file.before.statement_at(old_line);
  if (const auto head = statement ? file.before.statements[*statement].function : std::nullopt) {
    const auto locals = file.renamed_locals.find(file.before.statements[*head].first_line);
    if (locals != file.renamed_locals.end() && locals->second.contains(token)) {
      return locals->second.at(token);
    }
  }
  // Another file may have something else of that name.
  const auto renamed = renamed_.find(token);
  const LineRange all{0, static_cast<std::uint32_t>(file.after.lines.size())};
  return renamed == renamed_.end() || is_used_in(file.after, all, token) ? token : renamed->second;
}

Tokens Patch::old_tokens(std::uint32_t file, LineRange lines) const {
  Tokens tokens;
  for (std::uint32_t line = lines.first; line < lines.end; ++line) {
    for (const std::string_view token : files_[file].before.tokens[line]) {
      tokens.push_back(new_name(files_[file], line, token));
    }
  }
  return tokens;
}

std::string Patch::code_of(std::uint32_t file, std::size_t side, std::uint32_t line) const {
  const Outline& outline = files_[file].side(side);
  std::string code;
  if (const auto statement = outline.statement_at(line);
      outline.syntax == Syntax::python && statement &&
      outline.statements[*statement].first_line == line) {
    code.assign(indent_of(outline.lines[line]), ' ');
  }
  for (const std::string_view token :
       side == 0 ? old_tokens(file, {line, line + 1}) : outline.tokens[line]) {
    code.append(token).append("\n");
  }
  return code;
}

void Patch::add_edits(std::uint32_t file, const BothSides<LineRange>& hunk) {
  BothSides<std::uint32_t> at{hunk[0].first, hunk[1].first};
  const auto code = [&](std::size_t side, std::uint32_t line) { return code_of(file, side, line); };
  for (const auto& [old_line, new_line] : pair_lines(files_[file], hunk, code)) {
    add_edit(file, {{{at[0], old_line}, {at[1], new_line}}});
    files_[file].kept[old_line] = new_line;
    at = {old_line + 1, new_line + 1};
  }
  add_edit(file, {{{at[0], hunk[0].end}, {at[1], hunk[1].end}}});
}

void Patch::add_edit(std::uint32_t file, BothSides<LineRange> lines) {
  BothSides<std::string> code;
  for (const std::size_t side : {0U, 1U}) {
    for (const std::uint32_t line : lines_with_code(files_[file].side(side), lines[side])) {
      code[side] += code_of(file, side, line);
    }
  }
  if (code[0] != code[1]) {
    edits_.push_back({file, lines});
    return;
  }
  // It has only been broken into other lines.
  const std::vector<std::uint32_t> now = lines_with_code(files_[file].after, lines[1]);
  for (const std::uint32_t line : lines_with_code(files_[file].before, lines[0])) {
    files_[file].kept[line] = now.at(0);
  }
}

void Patch::find_moves() {
  constexpr std::size_t least_tokens = 5;
  std::map<std::string, BothSides<std::vector<Line>>> by_code;
  for (const auto& [file, lines] : edits_) {
    for (const std::size_t side : {0U, 1U}) {
      for (std::uint32_t line = lines[side].first; line < lines[side].end; ++line) {
        if (files_[file].side(side).tokens[line].size() >= least_tokens) {
          by_code[code_of(file, side, line)][side].push_back({file, line});
        }
      }
    }
  }
  for (const auto& [code, lines] : by_code) {
    if (lines[0].size() != 1 || lines[1].size() != 1) continue;
    // A line that is like no other takes its neighbours along.
    for (const std::uint32_t step : {1U, ~0U}) {
      Line from = lines[0][0];
      for (Line to = lines[1][0]; edit_at(0, from) && edit_at(1, to) &&
                                  code_of(from.file, 0, from.line) == code_of(to.file, 1, to.line);
           from.line += step, to.line += step) {
        if (!moves_.emplace(from, to).second && from != lines[0][0]) break;
      }
    }
  }
}

std::optional<std::uint32_t> Patch::edit_at(std::size_t side, Line line) const {
  const auto edit = std::ranges::upper_bound(
      edits_, line, {}, [&](const Edit& one) { return Line{one.file, one.lines[side].end}; });
  if (edit == edits_.end() || edit->file != line.file || !edit->lines[side].holds(line.line)) {
    return std::nullopt;
  }
  return static_cast<std::uint32_t>(edit - edits_.begin());
}

std::optional<Patch::Line> Patch::find(Line old_line) const {
  const File& file = files_[old_line.file];
  if (old_line.line >= file.kept.size()) return std::nullopt;
  if (const auto& line = file.kept[old_line.line]) return Line{old_line.file, *line};
  const auto moved = moves_.find(old_line);
  return moved == moves_.end() ? std::nullopt : std::optional(moved->second);
}

std::string Patch::text_with(std::uint32_t file, const std::set<std::uint32_t>& applied) const {
  const File& changed = files_[file];
  std::string text;
  std::uint32_t at = 0;
  const auto copy_until = [&](std::size_t end) {
    for (; at < end; ++at) text += changed.after.lines[at];
  };
  for (std::uint32_t index = 0; index < edits_.size(); ++index) {
    const auto& [before, after] = edits_[index].lines;
    if (edits_[index].file != file || applied.contains(index)) continue;
    copy_until(after.first);
    at = after.end;
    for (std::uint32_t line = before.first; line < before.end; ++line) {
      if (!text.empty() && text.back() != '\n') text += '\n';
      std::string_view rest = changed.before.lines[line];
      for (const std::string_view token : changed.before.tokens[line]) {
        const auto start = static_cast<std::size_t>(token.data() - rest.data());
        text.append(rest.substr(0, start)).append(new_name(changed, line, token));
        rest.remove_prefix(start + token.size());
      }
      text += rest;
    }
    if (at < changed.after.lines.size() && !text.empty() && text.back() != '\n') text += '\n';
  }
  copy_until(changed.after.lines.size());
  return text;
}

}  // namespace tallygrind::detail
