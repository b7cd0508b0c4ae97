#pragma once

#include <algorithm>
#include <vector>

namespace tallygrind::detail {

/// Leaves one item for each key: the first, into which `add(first, later)` has put the others.
template <typename Item, typename Key, typename Add>
void sort_and_merge(std::vector<Item>& items, Key key, Add add) {
  if (items.size() < 2) return;
  if (!std::ranges::is_sorted(items, {}, key)) std::ranges::stable_sort(items, {}, key);
  std::size_t last = 0;
  for (std::size_t i = 1; i < items.size(); ++i) {
    if (key(items[i]) == key(items[last])) {
      add(items[last], items[i]);
    } else if (++last != i) {
      items[last] = std::move(items[i]);
    }
  }
  items.resize(last + 1);
}

}  // namespace tallygrind::detail
