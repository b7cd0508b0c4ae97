#pragma once

#include <algorithm>
#include <vector>

namespace tallygrind::detail {

/// Leaves one item for each key: the first, into which `add(first, later)` has put the others.
template <typename Item, typename Key, typename Add>
void sort_and_merge(std::vector<Item>& items, Key key, Add add) {
  if (!std::ranges::is_sorted(items, {}, key)) std::ranges::stable_sort(items, {}, key);
  std::vector<Item> merged;
  merged.reserve(items.size());
  for (Item& item : items) {
    if (merged.empty() || key(merged.back()) != key(item)) {
      merged.push_back(std::move(item));
    } else {
      add(merged.back(), item);
    }
  }
  items = std::move(merged);
}

}  // namespace tallygrind::detail
