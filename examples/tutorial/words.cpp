#include "words.hpp"

std::size_t count_letters(const std::vector<std::string>& words) {
  std::size_t letters = 0;
  for (const std::string& word : words) letters += word.size();
  return letters;
}

std::string join(const std::vector<std::string>& words) {
  std::string text;
  text.reserve(count_letters(words));
  for (const std::string& word : words) text += word;
  return text;
}
