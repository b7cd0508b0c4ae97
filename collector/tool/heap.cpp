#include "collector/tool/heap.hpp"

namespace tallygrind::tool {

void Heap::start_region() {
  slots_.release();
  *this = {};
}

Count Heap::add(Addr address, Count size) {
  if (2 * (used_ + 1) > slots_.size()) grow();
  Allocation& slot = slots_[slot_of(address)];
  if (slot.address == 0) ++used_;
  in_use_ += size - slot.size;
  slot = {address, size};
  return in_use_ > peak_ ? in_use_ - std::exchange(peak_, in_use_) : 0;
}

Count Heap::remove(Addr address) {
  if (used_ == 0) return 0;
  std::size_t at = slot_of(address);
  const Allocation removed = std::exchange(slots_[at], {});
  if (removed.address == 0) return 0;
  --used_;
  in_use_ -= removed.size;
  for (at = next(at); slots_[at].address != 0; at = next(at)) {
    const Allocation moved = std::exchange(slots_[at], {});
    slots_[slot_of(moved.address)] = moved;
  }
  return removed.size;
}

std::size_t Heap::slot_of(Addr address) const {
  std::size_t at = (mixed(0, address) >> 32U) & (slots_.size() - 1);
  while (slots_[at].address != 0 && slots_[at].address != address) at = next(at);
  return at;
}

void Heap::grow() {
  List<Allocation> old = std::exchange(slots_, {});
  slots_.grow_to(old.size() == 0 ? 64 : 2 * old.size());
  for (const Allocation& moved : old) {
    if (moved.address != 0) slots_[slot_of(moved.address)] = moved;
  }
  old.release();
}

}  // namespace tallygrind::tool
