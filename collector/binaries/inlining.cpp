#include "collector/binaries/inlining.hpp"

#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdw.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "collector/system/elf.hpp"
#include "stats/profile/symbols.hpp"

namespace tallygrind::detail {
namespace {

std::string text_of(Dwarf_Die* entry, unsigned name) {
  Dwarf_Attribute attribute;
  const char* const text = dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
  return text == nullptr ? "" : text;
}

std::optional<Dwarf_Word> number_of(Dwarf_Attribute* attribute) {
  Dwarf_Word number = 0;
  return dwarf_formudata(attribute, &number) == 0 ? std::optional(number) : std::nullopt;
}

/// The file that an attribute names. With LTO, it can be of another unit than the entry.
std::string file_of(Dwarf_Attribute* attribute) {
  const std::optional<Dwarf_Word> index = number_of(attribute);
  Dwarf_Die unit;
  Dwarf_Files* files = nullptr;
  if (!index ||
      dwarf_cu_die(attribute->cu, &unit, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr) ==
          nullptr ||
      dwarf_getsrcfiles(&unit, &files, nullptr) != 0) {
    return {};
  }
  const char* const path = dwarf_filesrc(files, *index, nullptr, nullptr);
  if (path == nullptr || std::string_view(path) == "???") return {};
  return (std::filesystem::path(text_of(&unit, DW_AT_comp_dir)) / path).string();
}

std::string demangled(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return name && symbol.starts_with("_Z") ? name.get() : symbol;
}

template <typename Visit>
void for_each_range(Dwarf_Die* entry, Visit visit) {
  Dwarf_Addr base = 0;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  for (std::ptrdiff_t at = 0; (at = dwarf_ranges(entry, at, &base, &start, &end)) > 0;) {
    // The linker leaves code that it dropped at address 0, or at 1.
    if (start > 1 && start < end) visit(start, end);
  }
}

}  // namespace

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

class Inlining::Units {
 public:
  explicit Units(const ElfFile& elf)
      : dwarf_(dwarf_begin_elf(elf.handle(), DWARF_C_READ, nullptr), dwarf_end) {
    Dwarf_Die entry;
    Dwarf_Die split;
    std::uint8_t type = 0;
    // clang writes no table of the units' addresses.
    for (Dwarf_CU* unit = nullptr; dwarf_ && dwarf_get_units(dwarf_.get(), unit, &unit, nullptr,
                                                             &type, &entry, &split) == 0;) {
      const bool is_split = type == DW_UT_skeleton && split.addr != nullptr;
      Unit& added = units_.emplace_back(Unit{is_split ? split : entry});
      for_each_range(&entry,
                     [&](Dwarf_Addr start, Dwarf_Addr end) { unit_at_.set(start, end, &added); });
    }
  }

  std::vector<const InlinedCall*> at(std::uint64_t address) {
    Unit* const unit = unit_at_.at(address);
    if (unit == nullptr) return {};
    if (!std::exchange(unit->is_read, true)) read_children(*unit, unit->entry, nullptr);
    std::vector<const InlinedCall*> calls;
    for (Scope* scope = unit->scope_at.at(address); scope != nullptr; scope = scope->outer) {
      if (!scope->call) scope->call = describe(scope->entry);
      calls.push_back(&*scope->call);
    }
    std::ranges::reverse(calls);
    return calls;
  }

 private:
  struct Scope {
    Dwarf_Die entry;
    Scope* outer;
    std::optional<InlinedCall> call{};
  };
  struct Unit {
    Dwarf_Die entry;
    bool is_read = false;
    AddressMap<Scope> scope_at{};
  };

  void read_children(Unit& unit, Dwarf_Die parent, Scope* outer) {
    Dwarf_Die entry;
    for (int end = dwarf_child(&parent, &entry); end == 0; end = dwarf_siblingof(&entry, &entry)) {
      switch (dwarf_tag(&entry)) {
        case DW_TAG_inlined_subroutine: {
          Scope& scope = scopes_.emplace_back(Scope{entry, outer});
          for_each_range(
              &entry, [&](Dwarf_Addr from, Dwarf_Addr to) { unit.scope_at.set(from, to, &scope); });
          read_children(unit, entry, &scope);
          break;
        }
        case DW_TAG_lexical_block:
        case DW_TAG_try_block:
        case DW_TAG_catch_block:
          read_children(unit, entry, outer);
          break;
        case DW_TAG_subprogram:
        case DW_TAG_namespace:
        case DW_TAG_class_type:
        case DW_TAG_structure_type:
        case DW_TAG_union_type:
          parents_.emplace(entry.addr, parent);
          read_children(unit, entry, nullptr);
          break;
        default:
          break;
      }
    }
  }

  /// For a function without a symbol's name, which is how compilers describe local ones.
  std::string qualified_name(Dwarf_Die entry) const {
    Dwarf_Attribute origin;
    for (int step = 0; step < 8 && (dwarf_attr(&entry, DW_AT_abstract_origin, &origin) != nullptr ||
                                    dwarf_attr(&entry, DW_AT_specification, &origin) != nullptr);
         ++step) {
      dwarf_formref_die(&origin, &entry);
    }
    std::string name = text_of(&entry, DW_AT_name);
    if (name.empty()) {
      name = dwarf_tag(&entry) == DW_TAG_namespace ? "(anonymous namespace)" : "{lambda}";
    }
    const auto parent = parents_.find(entry.addr);
    if (parent == parents_.end()) return name;
    Dwarf_Die scope = parent->second;
    const int tag = dwarf_tag(&scope);
    if (tag == DW_TAG_compile_unit || tag == DW_TAG_partial_unit) return name;
    return tag == DW_TAG_lexical_block ? name : qualified_name(scope) + "::" + name;
  }

  InlinedCall describe(Dwarf_Die entry) const {
    std::string symbol = text_of(&entry, DW_AT_linkage_name);
    if (symbol.empty()) symbol = text_of(&entry, DW_AT_MIPS_linkage_name);
    Dwarf_Attribute attribute;
    return {standard_name(symbol.empty() ? qualified_name(entry) : demangled(symbol)),
            file_of(dwarf_attr_integrate(&entry, DW_AT_decl_file, &attribute)),
            file_of(dwarf_attr(&entry, DW_AT_call_file, &attribute)),
            static_cast<std::uint32_t>(
                number_of(dwarf_attr(&entry, DW_AT_call_line, &attribute)).value_or(0))};
  }

  std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_;
  std::deque<Unit> units_;
  std::deque<Scope> scopes_;
  AddressMap<Unit> unit_at_;
  std::unordered_map<const void*, Dwarf_Die> parents_;
};

Inlining::Inlining(const ElfFile& elf) : elf_(elf) {}
Inlining::~Inlining() = default;

std::vector<const InlinedCall*> Inlining::at(std::uint64_t address) {
  if (!units_) units_ = std::make_unique<Units>(elf_);
  return units_->at(address);
}

}  // namespace tallygrind::detail
