#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tallygrind::detail {

inline constexpr std::uint32_t no_index = UINT32_MAX;

/// Numbers distinct strings from 0, holding each once.
///
/// Names are most of a large profile, so this is a flat table with no node or second copy for each.
class NameTable {
 public:
  std::uint32_t intern(std::string_view name) {
    if (2 * names_.size() >= slots_.size()) grow();
    const auto hash = static_cast<std::uint32_t>(std::hash<std::string_view>()(name));
    Slot& slot = find(hash, [&](std::uint32_t index) { return names_[index] == name; });
    if (slot.index == no_index) {
      slot = {hash, static_cast<std::uint32_t>(names_.size())};
      names_.emplace_back(name);
    }
    return slot.index;
  }

  const std::string& operator[](std::uint32_t index) const { return names_[index]; }
  std::size_t size() const { return names_.size(); }

  std::vector<std::string> release() && {
    slots_ = std::vector<Slot>();
    return std::move(names_);
  }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t index = no_index;
  };

  template <typename Matches>
  Slot& find(std::uint32_t hash, Matches matches) {
    for (std::size_t at = hash;; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.index == no_index || (slot.hash == hash && matches(slot.index))) return slot;
    }
  }

  void grow() {
    std::vector<Slot> old(std::max<std::size_t>(16, 2 * slots_.size()));
    old.swap(slots_);
    for (const Slot& slot : old) {
      if (slot.index != no_index) find(slot.hash, [](std::uint32_t) { return false; }) = slot;
    }
  }

  std::vector<std::string> names_;
  std::vector<Slot> slots_;
};

}  // namespace tallygrind::detail
