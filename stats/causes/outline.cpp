#include "stats/causes/outline.hpp"

#include <algorithm>
#include <utility>

namespace tallygrind::detail {
namespace {

bool has_token(const Tokens& tokens, std::string_view token) {
  return std::ranges::count(tokens, token) != 0;
}

bool may_head_function(const Tokens& tokens, Syntax syntax) {
  if (syntax == Syntax::python) return has_token(tokens, "def");
  const auto parenthesis = std::ranges::find(tokens, "(");
  const auto is_scope = [](std::string_view token) {
    return token == "namespace" || token == "class" || token == "struct" || token == "enum";
  };
  const bool is_type = is_scope(tokens[0]) && parenthesis - tokens.begin() < 3;
  return syntax == Syntax::c && parenthesis != tokens.end() && !is_type && tokens[0] != "#" &&
         (tokens.back() != ";" || has_token(tokens, "{"));
}

/// These stand at any indentation, and hold nothing.
bool is_outside_nesting(const Tokens& tokens, Syntax syntax) {
  return syntax == Syntax::c && (tokens[0] == "#" || (tokens.size() == 2 && tokens[1] == ":"));
}

}  // namespace

std::size_t indent_of(std::string_view line) {
  std::size_t indent = 0;
  for (const char c : line.substr(0, line.find_first_not_of(" \t"))) indent += c == '\t' ? 4 : 1;
  return indent;
}

bool is_bare(const Tokens& tokens) {
  return std::ranges::all_of(
      tokens, [](std::string_view token) { return token == "{" || token == "}" || token == ";"; });
}

Outline::Outline(std::string_view path, std::string text)
    : text_(std::move(text)), syntax(syntax_of(path)) {
  for (std::string_view rest = text_; !rest.empty(); rest.remove_prefix(lines.back().size())) {
    lines.push_back(rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1));
  }
  tokens = tokens_by_line(lines, syntax);
  if (syntax == Syntax::data) return;
  find_statements();
  std::vector<Index> open;
  for (Index index = 0; index < statements.size(); ++index) {
    Statement& statement = statements[index];
    const bool nests = !is_outside_nesting(statement.tokens, syntax);
    const std::size_t indent = indent_of(lines[statement.first_line]);
    while (nests && !open.empty() &&
           indent_of(lines[statements[open.back()].first_line]) >= indent) {
      open.pop_back();
    }
    statement.end = index + 1;
    if (!nests) continue;
    if (!open.empty()) {
      statement.parent = open.back();
      statement.function = statements[open.back()].function;
    }
    if (!statement.function && may_head_function(statement.tokens, syntax)) {
      statement.function = index;
    }
    for (const Index outer : open) statements[outer].end = index + 1;
    open.push_back(index);
  }
}

void Outline::find_statements() {
  int depth = 0;
  bool goes_on = false;
  for (Index line = 0; line < lines.size(); ++line) {
    const Tokens& own = tokens[line];
    if (own.empty() || (!goes_on && is_bare(own))) continue;
    if (!goes_on) statements.push_back({line});
    Statement& statement = statements.back();
    statement.end_line = line + 1;
    statement.tokens.insert(statement.tokens.end(), own.begin(), own.end());
    for (const std::string_view token : own) {
      const bool counts_braces = syntax != Syntax::c;
      if (token == "(" || token == "[" || (counts_braces && token == "{")) ++depth;
      if (token == ")" || token == "]" || (counts_braces && token == "}")) --depth;
    }
    // The body of a lambda has statements of its own.
    if (depth < 0 || (syntax == Syntax::c && own.back() == "{")) depth = 0;
    goes_on = depth > 0 || own.back() == "\\" || own.back() == "=";
  }
}

std::optional<Outline::Index> Outline::statement_at(Index line) const {
  const auto after = std::ranges::upper_bound(statements, line, {}, &Statement::first_line);
  if (after == statements.begin()) return std::nullopt;
  return static_cast<Index>(after - statements.begin() - 1);
}

Tokens Outline::tokens_of(Index first, Index end) const {
  Tokens all;
  for (Index line = first; line < end; ++line) {
    all.insert(all.end(), tokens[line].begin(), tokens[line].end());
  }
  return all;
}

Names Outline::locals_of(Index function) const {
  Names names;
  for (Index index = function; index < statements[function].end; ++index) {
    const Tokens& own = statements[index].tokens;
    // A head declares the function itself too.
    const auto from = index == function ? std::ranges::find(own, "(") - own.begin() : 0;
    for (auto at = static_cast<std::size_t>(from); at < own.size(); ++at) {
      if (is_declared_at(own, at, syntax) &&
          (index != function || at + 1 == own.size() || own[at + 1] != "(")) {
        names.insert(own[at]);
      }
    }
  }
  return names;
}

}  // namespace tallygrind::detail
