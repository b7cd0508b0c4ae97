#include "stats/causes/bundles.hpp"

#include <algorithm>

#include "stats/profile/components.hpp"

namespace tallygrind::detail {
namespace {

/// What an edit declares for the code around it, with the number of commas if it is a function.
std::map<std::string_view, std::ptrdiff_t> declarations(const Patch& patch, const Patch::Edit& edit,
                                                        std::size_t side) {
  const Outline& outline = patch.files()[edit.file].side(side);
  std::map<std::string_view, std::ptrdiff_t> names;
  for (std::uint32_t line = edit.lines[side].first; line < edit.lines[side].end; ++line) {
    const std::optional<std::uint32_t> index = outline.statement_at(line);
    if (!index || outline.tokens[line].empty() || outline.statements[*index].end_line <= line) {
      continue;
    }
    const Outline::Statement& statement = outline.statements[*index];
    if (statement.function && statement.function != index) continue;
    const Tokens tokens =
        side == 0 ? patch.old_tokens(edit.file, {statement.first_line, statement.end_line})
                  : statement.tokens;
    int depth = 0;
    for (std::size_t at = 0; at < tokens.size() && tokens[at] != "{"; ++at) {
      depth += static_cast<int>(tokens[at] == "(") - static_cast<int>(tokens[at] == ")");
      if (depth != 0 || !is_declared_at(tokens, at, outline.syntax)) continue;
      const bool is_function =
          at + 2 < tokens.size() && tokens[at + 1] == "(" && tokens[at + 2] != ")";
      names[tokens[at]] = is_function ? 1 + std::ranges::count(tokens, ",") : 0;
    }
  }
  return names;
}

std::optional<std::uint32_t> function_around(const Outline& outline, std::uint32_t line) {
  const std::optional<std::uint32_t> statement = outline.statement_at(line);
  return statement ? outline.statements[*statement].function : std::nullopt;
}

std::ptrdiff_t open_brackets(const Tokens& tokens) {
  return std::ranges::count(tokens, "{") + std::ranges::count(tokens, "(") -
         std::ranges::count(tokens, "}") - std::ranges::count(tokens, ")");
}

}  // namespace

std::vector<Bundle> bundles_of(const Patch& patch) {
  const std::vector<Patch::Edit>& edits = patch.edits();
  Graph needs(edits.size());
  const auto tie = [&](std::size_t first, std::size_t second) {
    needs[first].push_back(static_cast<std::uint32_t>(second));
    needs[second].push_back(static_cast<std::uint32_t>(first));
  };
  std::vector<BothSides<Tokens>> tokens;
  BothSides<std::map<std::string_view, std::set<std::size_t>>> users;
  std::ptrdiff_t unclosed = 0;
  for (std::size_t index = 0; index < edits.size(); ++index) {
    const auto& [file, lines] = edits[index];
    const Outline& after = patch.files()[file].after;
    const BothSides<Tokens>& own = tokens.emplace_back(BothSides<Tokens>{
        patch.old_tokens(file, lines[0]), after.tokens_of(lines[1].first, lines[1].end)});
    if (index == 0 || edits[index - 1].file != file) unclosed = 0;
    if (unclosed != 0) tie(index - 1, index);
    unclosed += open_brackets(own[1]) - open_brackets(own[0]);
    for (const std::size_t side : {0U, 1U}) {
      for (const std::string_view token : own[side]) users[side][token].insert(index);
    }
  }
  for (std::size_t index = 0; index < edits.size(); ++index) {
    const Patch::Edit& edit = edits[index];
    const BothSides<std::map<std::string_view, std::ptrdiff_t>> outer{declarations(patch, edit, 0),
                                                                      declarations(patch, edit, 1)};
    for (const std::size_t side : {0U, 1U}) {
      const Outline& outline = patch.files()[edit.file].side(side);
      for (const auto& [name, parameters] : outer[side]) {
        if (outer[1 - side].contains(name) && outer[1 - side].at(name) == parameters) continue;
        for (const std::size_t user : users[side][name]) tie(index, user);
        // The same declaration on the other side is where it has moved from.
        for (const std::size_t user : users[1 - side][name]) {
          if (declarations(patch, edits[user], 1 - side).contains(name)) tie(index, user);
        }
      }
      const std::optional<std::uint32_t> function =
          function_around(outline, edit.lines[side].first);
      const Names stays = declared_in(tokens[index][1 - side], outline.syntax);
      for (const std::string_view name : declared_in(tokens[index][side], outline.syntax)) {
        if (!function || stays.contains(name)) continue;
        for (const std::size_t user : users[side][name]) {
          if (user > index && edits[user].file == edit.file &&
              function_around(outline, edits[user].lines[side].first) == function) {
            tie(index, user);
          }
        }
      }
    }
  }
  std::vector<Bundle> bundles = strong_components(needs).members;
  for (Bundle& bundle : bundles) std::ranges::sort(bundle);
  std::ranges::sort(bundles);
  return bundles;
}

}  // namespace tallygrind::detail
