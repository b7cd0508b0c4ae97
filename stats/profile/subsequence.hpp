#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace tallygrind::detail {

/// Visits the pairs of indexes of a longest common subsequence of two lists, in order. Lists that
/// are too long for that have none.
template <typename Equal, typename Visit>
void for_common_subsequence(std::size_t first_size, std::size_t second_size, Equal equal,
                            Visit visit) {
  constexpr std::size_t largest_table = 4U << 20U;
  if (first_size * second_size > largest_table) return;
  const std::size_t width = second_size + 1;
  std::vector<std::uint16_t> longest((first_size + 1) * width);
  for (std::size_t i = first_size; i-- > 0;) {
    for (std::size_t j = second_size; j-- > 0;) {
      longest[i * width + j] =
          equal(i, j) ? static_cast<std::uint16_t>(longest[(i + 1) * width + j + 1] + 1)
                      : std::max(longest[(i + 1) * width + j], longest[i * width + j + 1]);
    }
  }
  for (std::size_t i = 0, j = 0; i < first_size && j < second_size;) {
    if (equal(i, j)) {
      visit(i++, j++);
    } else if (longest[(i + 1) * width + j] >= longest[i * width + j + 1]) {
      ++i;
    } else {
      ++j;
    }
  }
}

}  // namespace tallygrind::detail
