#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <map>
#include <string>

/// For the readers of debug information.
namespace tallygrind::detail {

struct DebugUnit {
  /// The one with the line table.
  Dwarf_Die entry;
  /// The one with the functions, which is in another file if the information is split.
  Dwarf_Die full_entry;
  Dwarf_Half version;
};

inline std::string text_of(Dwarf_Die* entry, unsigned name) {
  Dwarf_Attribute attribute;
  const char* const text = dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
  return text == nullptr ? "" : text;
}

/// The linker leaves code that it dropped at address 0, or at 1.
inline bool is_kept_code(Dwarf_Addr start, Dwarf_Addr end) { return start > 1 && start < end; }

template <typename Visit>
void for_each_range(Dwarf_Die* entry, Visit visit) {
  Dwarf_Addr base = 0;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  for (std::ptrdiff_t at = 0; (at = dwarf_ranges(entry, at, &base, &start, &end)) > 0;) {
    if (is_kept_code(start, end)) visit(start, end);
  }
}

/// Values for ranges of addresses. A later range covers what it overlaps.
template <typename Value>
class AddressMap {
 public:
  void set(std::uint64_t start, std::uint64_t end, Value* value) {
    Value* const after = at(end);
    starts_.erase(starts_.lower_bound(start), starts_.lower_bound(end));
    starts_[start] = value;
    starts_[end] = after;
  }
  Value* at(std::uint64_t address) const {
    const auto next = starts_.upper_bound(address);
    return next == starts_.begin() ? nullptr : std::prev(next)->second;
  }

 private:
  std::map<std::uint64_t, Value*> starts_;
};

}  // namespace tallygrind::detail
