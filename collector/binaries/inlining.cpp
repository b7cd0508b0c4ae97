#include "collector/binaries/inlining.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "collector/binaries/dwarf.hpp"
#include "stats/profile/symbols.hpp"

namespace tallygrind::detail {
namespace {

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

}  // namespace

class Inlining::Units {
 public:
  std::vector<const InlinedCall*> at(const DebugUnit& unit, std::uint64_t address) {
    const auto [known, is_new] = scopes_by_unit_.try_emplace(&unit);
    if (is_new) read_children(known->second, unit.full_entry, nullptr);
    std::vector<const InlinedCall*> calls;
    for (Scope* scope = known->second.at(address); scope != nullptr; scope = scope->outer) {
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

  void read_children(AddressMap<Scope>& unit, Dwarf_Die parent, Scope* outer) {
    Dwarf_Die entry;
    for (int end = dwarf_child(&parent, &entry); end == 0; end = dwarf_siblingof(&entry, &entry)) {
      switch (dwarf_tag(&entry)) {
        case DW_TAG_inlined_subroutine: {
          Scope& scope = scopes_.emplace_back(Scope{entry, outer});
          for_each_range(&entry,
                         [&](Dwarf_Addr from, Dwarf_Addr to) { unit.set(from, to, &scope); });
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

  std::deque<Scope> scopes_;
  std::unordered_map<const DebugUnit*, AddressMap<Scope>> scopes_by_unit_;
  std::unordered_map<const void*, Dwarf_Die> parents_;
};

Inlining::Inlining(DebugFile& debug) : debug_(debug), units_(std::make_unique<Units>()) {}
Inlining::~Inlining() = default;

std::vector<const InlinedCall*> Inlining::at(std::uint64_t address) {
  const DebugUnit* const unit = debug_.unit_at(address);
  return unit == nullptr ? std::vector<const InlinedCall*>() : units_->at(*unit, address);
}

}  // namespace tallygrind::detail
