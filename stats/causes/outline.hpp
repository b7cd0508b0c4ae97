#pragma once

#include <cstdint>
#include <optional>

#include "stats/causes/tokens.hpp"

namespace tallygrind::detail {

/// A source file as statements, nested by their indentation. Lines count from 0.
class Outline {
 public:
  Outline(std::string_view path, std::string text);
  Outline(const Outline&) = delete;
  Outline& operator=(const Outline&) = delete;

  using Index = std::uint32_t;
  struct Statement {
    Index first_line = 0;
    Index end_line = 0;
    Tokens tokens{};
    std::optional<Index> parent{};
    /// The head of the outermost function that it is in, which may be itself.
    std::optional<Index> function{};
    /// The statements before this one lie within it.
    Index end = 0;
  };

  /// A line that has none, such as a closing brace, belongs to the one before.
  std::optional<Index> statement_at(Index line) const;
  /// Of the lines from `first` to before `end`.
  Tokens tokens_of(Index first, Index end) const;
  /// The names that a function declares, with its parameters.
  Names locals_of(Index function) const;

 private:
  void find_statements();

  std::string text_;

 public:
  const Syntax syntax;
  /// With their ends.
  std::vector<std::string_view> lines;
  std::vector<Tokens> tokens;
  std::vector<Statement> statements;
};

std::size_t indent_of(std::string_view line);
/// Whether it has no tokens but braces and semicolons.
bool is_bare(const Tokens& tokens);

}  // namespace tallygrind::detail
