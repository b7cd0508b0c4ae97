#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tallygrind::detail {

/// Splits flags as a shell would, honouring quotes and backslashes but expanding nothing.
/// Throws `UsageError` on an unclosed quote.
std::vector<std::string> split_words(std::string_view text);

/// The inverse, for showing a command so that it can be pasted.
std::string quote_words(const std::vector<std::string>& words);

inline void append(std::vector<std::string>& words, const std::vector<std::string>& more) {
  words.insert(words.end(), more.begin(), more.end());
}

}  // namespace tallygrind::detail
