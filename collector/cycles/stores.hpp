#pragma once

#include <algorithm>

#include "collector/cycles/table.hpp"

namespace tallygrind::cycles {

/// The latest stores, from which a load has its data before the cache does.
class Stores {
 public:
  struct Store {
    std::uint64_t address;
    /// When its data was there, and when the instruction had ended.
    Time ready;
    Time retired;
    std::uint32_t bytes;
    bool can_rename;
  };

  void add(const Store& store) {
    const std::uint64_t last = (store.address + store.bytes - 1) / grain;
    for (std::uint64_t at = store.address / grain; at <= last; ++at) {
      latest_[at % latest_.size()] = store;
    }
  }

  /// The latest that has any of those bytes, and was still on its way at `now`. Null if none was.
  const Store* source_of(std::uint64_t address, unsigned bytes, Time now) const {
    const Store& first = latest_[address / grain % latest_.size()];
    const Store& last = latest_[(address + bytes - 1) / grain % latest_.size()];
    const Store& store = last.retired > first.retired ? last : first;
    const bool overlaps = store.address + store.bytes - address - 1 < store.bytes + bytes - 1;
    return overlaps && store.retired + table::failed_forwarding > now ? &store : nullptr;
  }

 private:
  static constexpr unsigned grain = 4;
  std::array<Store, 2048> latest_{};
};

}  // namespace tallygrind::cycles
