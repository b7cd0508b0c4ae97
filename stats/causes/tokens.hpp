#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

/// Just enough of C, C++ and Python to tell code from comments, and to follow names.
namespace tallygrind::detail {

/// Names, numbers, whole strings, and single other characters. They point into the text.
using Tokens = std::vector<std::string_view>;
using Names = std::set<std::string_view>;

/// In `data`, white space may matter, and so each line is one token.
enum class Syntax : char { c, python, script, data };
Syntax syntax_of(std::string_view path);
inline bool is_code(std::string_view path) {
  return syntax_of(path) == Syntax::c || syntax_of(path) == Syntax::python;
}

/// For each line, without comments and docstrings. A line keeps its end.
std::vector<Tokens> tokens_by_line(const std::vector<std::string_view>& lines, Syntax syntax);

/// An identifier that is no keyword.
bool is_name(std::string_view token);
/// Whether the token at `at` is a name that is being declared, or in Python bound.
bool is_declared_at(const Tokens& tokens, std::size_t at, Syntax syntax);

Names declared_in(const Tokens& tokens, Syntax syntax);
/// By an assignment, also to an element or a member.
Names assigned_in(const Tokens& tokens);
/// All but those that are only assigned to.
Names read_in(const Tokens& tokens);

}  // namespace tallygrind::detail
