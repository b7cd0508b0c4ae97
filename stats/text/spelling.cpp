#include "stats/text/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tallygrind::detail {
namespace {

/// Levenshtein distance.
std::size_t edits_between(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      diagonal = std::exchange(
          row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (c == b[j - 1] ? 0 : 1)}));
    }
  }
  return row.back();
}

}  // namespace

std::string did_you_mean(std::string_view word, const std::vector<std::string>& known) {
  if (word.size() < 3 || word.size() > 200) return {};
  std::size_t fewest = std::max<std::size_t>(2, word.size() / 4) + 1;
  std::string_view best;
  for (const std::string& candidate : known) {
    const std::size_t edits = candidate.starts_with(word) ? 1 : edits_between(word, candidate);
    if (edits >= fewest || edits >= candidate.size()) continue;
    fewest = edits;
    best = candidate;
  }
  return best.empty() ? "" : " Did you mean " + std::string(best) + "?";
}

}  // namespace tallygrind::detail
