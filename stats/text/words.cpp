#include "stats/text/words.hpp"

#include <fmt/format.h>

#include <tallygrind/error.hpp>

#include "stats/text/strings.hpp"

namespace tallygrind::detail {

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (quote == 0 && (is_blank(c) || c == '\n' || c == '\r')) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    const bool escapes =
        c == '\\' && at + 1 < text.size() &&
        (quote == 0 || (quote == '"' && contains("\"\\$`", text.substr(at + 1, 1))));
    if (escapes) {
      words.back() += text[++at];
    } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) throw UsageError(fmt::format("a {} quote is not closed in: {}", quote, text));
  return words;
}

std::string quote_words(const std::vector<std::string>& words) {
  std::vector<std::string> quoted;
  quoted.reserve(words.size());
  for (const std::string& word : words) {
    const bool plain =
        !word.empty() && word.find_first_of(" \t\r\n\"'\\$`*?[]{}()<>|&;#~!") == std::string::npos;
    quoted.push_back(plain ? word : "'" + replace_all(word, "'", "'\\''") + "'");
  }
  return join(quoted, " ");
}

}  // namespace tallygrind::detail
