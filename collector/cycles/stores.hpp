#pragma once

#include "collector/cycles/table.hpp"

namespace tallygrind::cycles {

/// The latest stores, from which a load has its data before the cache does.
class Stores {
 public:
  struct Store {
    /// When its data was there.
    Time ready;
    std::uint32_t address;
    std::uint8_t bytes;
    bool can_rename;
    /// Stands for the value of its index register.
    std::uint16_t index_version;
  };

  /// A load finds it if it begins where the store or its second half does.
  void add(const Store& store) {
    place_of(store.address) = store;
    place_of(store.address + store.bytes / 2U) = store;
  }

  /// Null unless it has the first of those bytes, and was still on its way at `now`.
  const Store* source_of(std::uint32_t address, Time now) {
    const Store& store = place_of(address);
    return address - store.address < store.bytes && store.ready + table::failed_forwarding > now
               ? &store
               : nullptr;
  }

 private:
  /// Each byte of a word has its own.
  Store& place_of(std::uint32_t address) {
    return latest_[(address >> 2U ^ address << 8U) % latest_.size()];
  }

  std::array<Store, 1024> latest_{};
};

}  // namespace tallygrind::cycles
