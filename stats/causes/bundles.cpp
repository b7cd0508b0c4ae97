#include "stats/causes/bundles.hpp"

#include <algorithm>

#include "stats/profile/components.hpp"

namespace tallygrind::detail {
namespace {

/// Names, each with about how many parameters it has.
using Declarations = std::map<std::string_view, std::ptrdiff_t>;

/// What an edit declares for the code around it.
Declarations declarations(const Patch& patch, const Patch::Edit& edit, std::size_t side) {
  const Outline& outline = patch.files()[edit.file].side(side);
  Declarations names;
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

class Bundler {
 public:
  explicit Bundler(const Patch& patch)
      : patch_(patch), edits_(patch.edits()), needs_(edits_.size()) {}

  std::vector<Bundle> run() && {
    std::ptrdiff_t unclosed = 0;
    for (std::uint32_t index = 0; index < edits_.size(); ++index) {
      const auto& [file, lines] = edits_[index];
      const BothSides<Tokens>& own = tokens_.emplace_back(
          BothSides<Tokens>{patch_.old_tokens(file, lines[0]),
                            patch_.files()[file].after.tokens_of(lines[1].first, lines[1].end)});
      declared_.push_back(
          {declarations(patch_, edits_[index], 0), declarations(patch_, edits_[index], 1)});
      if (index == 0 || edits_[index - 1].file != file) unclosed = 0;
      if (unclosed != 0) tie(index - 1, index);
      unclosed += open_brackets(own[1]) - open_brackets(own[0]);
      for (const std::size_t side : {0U, 1U}) {
        for (const std::string_view token : own[side]) users_[side][token].insert(index);
      }
    }
    for (std::uint32_t index = 0; index < edits_.size(); ++index) {
      for (const std::size_t side : {0U, 1U}) {
        tie_to_users(index, side);
        tie_to_users_of_locals(index, side);
      }
    }
    std::vector<Bundle> bundles = strong_components(needs_).members;
    for (Bundle& bundle : bundles) std::ranges::sort(bundle);
    std::ranges::sort(bundles);
    return bundles;
  }

 private:
  void tie(std::uint32_t first, std::uint32_t second) {
    needs_[first].push_back(second);
    needs_[second].push_back(first);
  }

  void tie_to_users(std::uint32_t index, std::size_t side) {
    const Declarations& other = declared_[index][1 - side];
    for (const auto& [name, parameters] : declared_[index][side]) {
      if (other.contains(name) && other.at(name) == parameters) continue;
      for (const std::uint32_t user : users_[side][name]) tie(index, user);
      // The same declaration on the other side is where it has moved from.
      for (const std::uint32_t user : users_[1 - side][name]) {
        if (declared_[user][1 - side].contains(name)) tie(index, user);
      }
    }
  }

  void tie_to_users_of_locals(std::uint32_t index, std::size_t side) {
    const Patch::Edit& edit = edits_[index];
    const Outline& outline = patch_.files()[edit.file].side(side);
    const std::optional<std::uint32_t> function = function_around(outline, edit.lines[side].first);
    const Names stays = declared_in(tokens_[index][1 - side], outline.syntax);
    for (const std::string_view name : declared_in(tokens_[index][side], outline.syntax)) {
      if (!function || stays.contains(name)) continue;
      for (const std::uint32_t user : users_[side][name]) {
        if (user > index && edits_[user].file == edit.file &&
            function_around(outline, edits_[user].lines[side].first) == function) {
          tie(index, user);
        }
      }
    }
  }

  const Patch& patch_;
  const std::vector<Patch::Edit>& edits_;
  Graph needs_;
  /// Both by edit.
  std::vector<BothSides<Tokens>> tokens_;
  std::vector<BothSides<Declarations>> declared_;
  /// By token: the edits that have it.
  BothSides<std::map<std::string_view, std::set<std::uint32_t>>> users_;
};

}  // namespace

std::vector<Bundle> bundles_of(const Patch& patch) { return Bundler(patch).run(); }

}  // namespace tallygrind::detail
