#pragma once

#include <sched.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <utility>

#include "collector/runtime/processor.hpp"

namespace tallygrind::watcher {

/// The blocks that were allocated in this region and are not yet freed. It cannot use the heap, so
/// it is a table with linear probing in memory of its own.
class LiveBlocks {
 public:
  void start_region() {
    const Lock lock(is_locked_);
    if (table_ != nullptr) munmap(table_, capacity_ * sizeof(Block));
    table_ = nullptr;
    capacity_ = count_ = in_use_ = peak_ = 0;
  }

  /// Another thread of the parent may have held the lock.
  void start_in_child() { *this = {}; }

  /// Gives how far that raised the peak.
  std::size_t add(std::size_t address, std::size_t size) {
    const Lock lock(is_locked_);
    if (2 * (count_ + 1) > capacity_) grow();
    Block& block = table_[find(address)];
    if (block.address == 0) ++count_;
    in_use_ += size - block.size;
    block = {address, size};
    const std::size_t old_peak = std::exchange(peak_, std::max(peak_, in_use_));
    return peak_ - old_peak;
  }

  /// Gives its size, or 0 if it is not here.
  std::size_t remove(std::size_t address) {
    const Lock lock(is_locked_);
    if (count_ == 0) return 0;
    std::size_t at = find(address);
    const Block removed = std::exchange(table_[at], {});
    if (removed.address == 0) return 0;
    --count_;
    in_use_ -= removed.size;
    for (at = next(at); table_[at].address != 0; at = next(at)) {
      const Block moved = std::exchange(table_[at], {});
      table_[find(moved.address)] = moved;
    }
    return removed.size;
  }

 private:
  struct Block {
    std::size_t address = 0;
    std::size_t size = 0;
  };

  class Lock {
   public:
    explicit Lock(int& is_locked) : is_locked_(is_locked) {
      // A locked instruction would pass for an allocation.
      while (processor::test_and_set(is_locked_) != 0) sched_yield();
    }
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock() { __atomic_store_n(&is_locked_, 0, __ATOMIC_RELEASE); }

   private:
    int& is_locked_;
  };

  std::size_t next(std::size_t at) const { return (at + 1) & (capacity_ - 1); }

  /// Its slot, or else the free one that it would get.
  std::size_t find(std::size_t address) const {
    std::size_t at = (address * 0x9E3779B97F4A7C15U >> 24U) & (capacity_ - 1);
    while (table_[at].address != 0 && table_[at].address != address) at = next(at);
    return at;
  }

  void grow() {
    const std::size_t old_capacity =
        std::exchange(capacity_, std::max<std::size_t>(2 * capacity_, 1024));
    void* const memory = mmap(nullptr, capacity_ * sizeof(Block), PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) __builtin_trap();
    Block* const old = std::exchange(table_, static_cast<Block*>(memory));
    for (std::size_t i = 0; i < old_capacity; ++i) {
      if (old[i].address != 0) table_[find(old[i].address)] = old[i];
    }
    if (old != nullptr) munmap(old, old_capacity * sizeof(Block));
  }

  int is_locked_ = 0;
  Block* table_ = nullptr;
  std::size_t capacity_ = 0;
  std::size_t count_ = 0;
  std::size_t in_use_ = 0;
  std::size_t peak_ = 0;
};

}  // namespace tallygrind::watcher
