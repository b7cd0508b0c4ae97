#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

#include "collector/tool/core.hpp"

/// They grow as needed, and start as zeros, since no constructor of a global is ever run.
namespace tallygrind::tool {

using Count = std::uint64_t;

/// It is never freed, since translated code and other records may point at it. The further
/// bytes follow it, and are zeros.
template <typename Item>
Item& make_lasting(const Item& value, std::size_t more_bytes = 0) {
  // Valgrind rounds up the size, but does not align the address.
  constexpr std::size_t spare = alignof(Item) > sizeof(Addr) ? alignof(Item) : 0;
  const auto start =
      reinterpret_cast<Addr>(VG_(perm_malloc)(sizeof(Item) + more_bytes + spare, sizeof(Addr)));
  auto* const item = new (reinterpret_cast<void*>(start + -start % alignof(Item))) Item(value);
  VG_(memset)(static_cast<void*>(item + 1), 0, more_bytes);
  return *item;
}

/// For items that can be moved as bytes.
template <typename Item>
class List {
 public:
  Item* begin() const { return items_; }
  Item* end() const { return items_ + size_; }
  std::size_t size() const { return size_; }
  Item& operator[](std::size_t index) const { return items_[index]; }

  void push(const Item& item) {
    if (size_ == room_) reserve(size_ + 1);
    items_[size_++] = item;
  }
  /// The new items are zeros.
  void grow_to(std::size_t size) {
    if (size <= size_) return;
    if (size > room_) reserve(size);
    VG_(memset)(static_cast<void*>(end()), 0, (size - size_) * item_bytes);
    size_ = size;
  }
  void clear() { size_ = 0; }
  void release() {
    if (items_ != nullptr) VG_(free)(static_cast<void*>(items_));
    *this = {};
  }

 private:
  // NOLINTNEXTLINE(bugprone-sizeof-expression): an item may well be a pointer.
  static constexpr std::size_t item_bytes = sizeof(Item);

  [[gnu::noinline]] void reserve(std::size_t size) {
    room_ = size > 2 * room_ ? size : 2 * room_;
    items_ = static_cast<Item*>(
        VG_(realloc)("tally.list", static_cast<void*>(items_), room_ * item_bytes));
  }

  Item* items_ = nullptr;
  std::size_t size_ = 0;
  std::size_t room_ = 0;
};

inline Count mixed(Count hash, Count more) {
  return ((hash >> 29U) ^ hash ^ more) * 0x9E3779B97F4A7C15U;
}

template <typename... Pointers>
Count hash_of(const Pointers*... pointers) {
  Count hash = 0;
  ((hash = mixed(hash, reinterpret_cast<Count>(pointers))), ...);
  return hash;
}

inline Count hash_of_text(const char* text) {
  Count hash = 0;
  for (; *text != '\0'; ++text) hash = mixed(hash, static_cast<unsigned char>(*text));
  return hash;
}

bool matches_any(const auto& globs, const char* name) {
  return std::any_of(globs.begin(), globs.end(),
                     [&](const char* glob) { return VG_(string_match)(glob, name) != 0; });
}

/// A hash table of lasting items, which are never taken out.
template <typename Item>
class Table {
 public:
  /// Makes it if it is not there.
  template <typename Matches, typename Make>
  Item& find(Count hash, Matches matches, Make make, std::size_t more_bytes = 0) {
    if (2 * used_ >= slots_.size()) grow();
    Slot* slot = first_for(hash);
    for (; slot->item != nullptr; slot = after(slot)) {
      if (slot->hash == hash && matches(*slot->item)) return *slot->item;
    }
    ++used_;
    *slot = {hash, &make_lasting(make(), more_bytes)};
    return *slot->item;
  }

 private:
  struct Slot {
    Count hash;
    Item* item;
  };

  Slot* first_for(Count hash) const { return &slots_[(hash >> 32U) & (slots_.size() - 1)]; }
  Slot* after(Slot* slot) const { return slot + 1 == slots_.end() ? slots_.begin() : slot + 1; }

  [[gnu::noinline]] void grow() {
    List<Slot> old = std::exchange(slots_, {});
    slots_.grow_to(old.size() == 0 ? 256 : 2 * old.size());
    for (const Slot& moved : old) {
      if (moved.item == nullptr) continue;
      Slot* slot = first_for(moved.hash);
      while (slot->item != nullptr) slot = after(slot);
      *slot = moved;
    }
    old.release();
  }

  List<Slot> slots_;
  std::size_t used_ = 0;
};

}  // namespace tallygrind::tool
