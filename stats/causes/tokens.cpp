#include "stats/causes/tokens.hpp"

#include <algorithm>
#include <cctype>

#include "stats/profile/source_text.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

bool is_among(std::string_view token, std::string_view words) {
  for (std::size_t at = 0; !token.empty() && (at = words.find(token, at)) != std::string_view::npos;
       ++at) {
    const std::size_t end = at + token.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) {
      return true;
    }
  }
  return false;
}

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' ||
         static_cast<unsigned char>(c) > 127;
}

bool is_word(std::string_view token) {
  return !token.empty() && is_word_character(token[0]) && !is_digit(token[0]);
}

/// Empty outside the list.
std::string_view token_at(const Tokens& tokens, std::size_t at) {
  return at < tokens.size() ? tokens[at] : "";
}

/// Whether the tokens from `at` on are an operator that assigns.
bool assigns_at(const Tokens& tokens, std::size_t at) {
  const std::string_view first = token_at(tokens, at);
  const std::string_view second = token_at(tokens, at + 1);
  return first == "=" ? second != "="
                      : is_among(first, "+ - * / % | & ^") &&
                            (second == "=" || (second == first && is_among(first, "+ -")));
}

class Lexer {
 public:
  explicit Lexer(Syntax syntax) : syntax_(syntax) {}

  Tokens read(std::string_view line) {
    Tokens tokens;
    consume(line, "\xEF\xBB\xBF");
    if (!closer_.empty()) take_long(line, 0, tokens);
    while (!line.empty()) {
      if (std::isspace(static_cast<unsigned char>(line[0])) != 0) {
        line.remove_prefix(1);
      } else if (line.starts_with(syntax_ == Syntax::c ? "//" : "#")) {
        break;
      } else if (const std::size_t opener = open_long(line, tokens); opener != 0) {
        take_long(line, opener, tokens);
      } else {
        const std::string_view token = tokens.emplace_back(line.substr(0, length_of_first(line)));
        depth_ +=
            static_cast<int>(is_among(token, "( [ {")) - static_cast<int>(is_among(token, ") ] }"));
        line.remove_prefix(token.size());
      }
    }
    return tokens;
  }

 private:
  /// Gives the length of what opens a comment or a string that may have several lines, or 0.
  std::size_t open_long(std::string_view line, const Tokens& before) {
    is_kept_ = false;
    if (syntax_ == Syntax::c && line.starts_with("/*")) closer_ = "*/";
    if (syntax_ == Syntax::c && line.starts_with("R\"(")) {
      closer_ = ")\"";
      is_kept_ = true;
      return 3;
    }
    if (syntax_ == Syntax::python && (line.starts_with(R"(""")") || line.starts_with("'''"))) {
      closer_ = line.substr(0, 3);
      is_kept_ = !before.empty() || depth_ > 0;
    }
    return closer_.size();
  }

  void take_long(std::string_view& line, std::size_t from, Tokens& tokens) {
    const std::size_t end = line.find(closer_, from);
    const std::size_t length = end == std::string_view::npos ? line.size() : end + closer_.size();
    if (is_kept_ && length != 0) tokens.push_back(line.substr(0, length));
    if (end != std::string_view::npos) closer_ = {};
    line.remove_prefix(length);
  }

  static std::size_t length_of_first(std::string_view line) {
    std::size_t length = 1;
    if (line[0] == '"' || line[0] == '\'') {
      while (length < line.size() && line[length] != line[0]) {
        length += line[length] == '\\' ? 2U : 1U;
      }
      return std::min(length + 1, line.size());
    }
    // The digits of a number may be set apart, as in 1'000.
    while (is_word_character(line[0]) && length < line.size() &&
           (is_word_character(line[length]) || (is_digit(line[0]) && line[length] == '\''))) {
      ++length;
    }
    return length;
  }

  Syntax syntax_;
  std::string_view closer_;
  bool is_kept_ = false;
  int depth_ = 0;
};

}  // namespace

Syntax syntax_of(std::string_view path) {
  if (path.starts_with('<')) return path == python_snippet_file ? Syntax::python : Syntax::c;
  const std::string_view name = file_name(path);
  const std::string_view ending = name.substr(std::min(name.rfind('.'), name.size()));
  if (is_among(ending,
               ".c .cc .cpp .cxx .c++ .C .cu .h .hh .hpp .hxx .h++ .cuh .inl .inc .ipp .tcc .tpp "
               ".cppm .ixx")) {
    return Syntax::c;
  }
  if (is_among(ending, ".py .pyx .pxd")) return Syntax::python;
  return is_among(ending, ".cmake .mk .sh .toml .bazel .bzl") ||
                 is_among(name, "CMakeLists.txt Makefile meson.build BUILD")
             ? Syntax::script
             : Syntax::data;
}

std::vector<Tokens> tokens_by_line(const std::vector<std::string_view>& lines, Syntax syntax) {
  Lexer lexer(syntax);
  std::vector<Tokens> all;
  all.reserve(lines.size());
  for (const std::string_view line : lines) {
    all.push_back(syntax == Syntax::data ? Tokens{line} : lexer.read(line));
  }
  return all;
}

bool is_name(std::string_view token) {
  return is_word(token) && token.find_first_of(" \n") == std::string_view::npos &&
         !is_among(token,
                   "if else elif for while do switch case default return break continue goto try "
                   "catch except throw raise "
                   "yield new delete sizeof in is not and or def lambda class struct union enum "
                   "namespace using typedef "
                   "template typename operator const constexpr static inline extern volatile "
                   "virtual override noexcept "
                   "auto void bool char short int long float double signed unsigned size_t std "
                   "this self true false "
                   "nullptr None True False public private protected define include import from as "
                   "__attribute__");
}

bool is_declared_at(const Tokens& tokens, std::size_t at, Syntax syntax) {
  if (!is_name(tokens[at])) return false;
  const std::string_view before = token_at(tokens, at - 1);
  const std::string_view after = token_at(tokens, at + 1);
  if (syntax != Syntax::c) {
    const bool is_parameter = tokens[0] == "def" && is_among(before, "( , *");
    return is_parameter || is_among(before, "def class for as import lambda") ||
           (at == 0 && (after == ":" || (after == "=" && assigns_at(tokens, 1))));
  }
  if (is_among(before, "define struct class enum union using")) return true;
  // The type of a member function stands before its class.
  std::size_t type = at;
  while (type >= 3 && tokens[type - 1] == ":" && tokens[type - 2] == ":") type -= 3;
  const std::size_t end_of_type = type;
  while (type != 0 && is_among(tokens[type - 1], "* &")) --type;
  const std::string_view last = token_at(tokens, type - 1);
  const bool is_type =
      (is_word(last) && !is_among(last, "return else case goto throw new delete sizeof do")) ||
      (last == ">" && token_at(tokens, type - 2) != "-" && std::ranges::count(tokens, "<") != 0);
  // In "x = a * b;" the star is an operator.
  const bool is_product = type != end_of_type && is_name(last) && type > 1 &&
                          !is_word(tokens[type - 2]) && !is_among(tokens[type - 2], "( , : ; {");
  return is_type && !is_product &&
         (is_among(after, "; , ( ) { [") || assigns_at(tokens, at + 1) ||
          (after == ":" && token_at(tokens, at + 2) != ":"));
}

Names declared_in(const Tokens& tokens, Syntax syntax) {
  Names names;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (is_declared_at(tokens, at, syntax)) names.insert(tokens[at]);
  }
  return names;
}

Names assigned_in(const Tokens& tokens) {
  Names names;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    std::size_t next = at + 1;
    for (int depth = 0; next < tokens.size() && (depth > 0 || tokens[next] == "["); ++next) {
      depth += static_cast<int>(tokens[next] == "[") - static_cast<int>(tokens[next] == "]");
    }
    if (is_name(tokens[at]) && assigns_at(tokens, next)) names.insert(tokens[at]);
  }
  return names;
}

Names read_in(const Tokens& tokens) {
  Names names;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const bool is_target = token_at(tokens, at + 1) == "=" && assigns_at(tokens, at + 1);
    if (is_name(tokens[at]) && !is_target) names.insert(tokens[at]);
  }
  return names;
}

}  // namespace tallygrind::detail
