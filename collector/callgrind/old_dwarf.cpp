#include "collector/callgrind/old_dwarf.hpp"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <map>
#include <tallygrind/error.hpp>

#include "collector/system/elf.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

template <typename Value>
std::string bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string text_of(Dwarf_Die& unit, unsigned name) {
  Dwarf_Attribute attribute{};
  const char* const text = dwarf_formstring(dwarf_attr(&unit, name, &attribute));
  return std::string(text == nullptr ? "" : text) + '\0';
}

/// Callgrind needs only a unit's name, folder and line table.
const std::string abbreviations{1,
                                DW_TAG_compile_unit,
                                DW_CHILDREN_no,
                                DW_AT_name,
                                DW_FORM_string,
                                DW_AT_comp_dir,
                                DW_FORM_string,
                                DW_AT_stmt_list,
                                DW_FORM_sec_offset,
                                0,
                                0,
                                0};

std::string bare_units(const ElfFile& elf) {
  const std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf(
      dwarf_begin_elf(elf.handle(), DWARF_C_READ, nullptr), dwarf_end);
  std::string units;
  Dwarf_CU* unit = nullptr;
  Dwarf_Die entry{};
  std::uint8_t type = 0;
  while (dwarf_get_units(dwarf.get(), unit, &unit, nullptr, &type, &entry, nullptr) == 0) {
    Dwarf_Attribute attribute{};
    Dwarf_Word lines = 0;
    if (type == DW_UT_type ||
        dwarf_formudata(dwarf_attr(&entry, DW_AT_stmt_list, &attribute), &lines) != 0) {
      continue;
    }
    // The version, the place of the abbreviations, the size of an address, and the one entry.
    const std::string body = bytes_of<std::uint16_t>(4) + bytes_of<std::uint32_t>(0) + "\x08\x01" +
                             text_of(entry, DW_AT_name) + text_of(entry, DW_AT_comp_dir) +
                             bytes_of(static_cast<std::uint32_t>(lines));
    units += bytes_of(static_cast<std::uint32_t>(body.size())) + body;
  }
  return units;
}

}  // namespace

bool has_indexed_dwarf(const fs::path& file) {
  const ElfFile elf(file);
  return elf64_getehdr(elf.handle()) != nullptr &&
         (elf.has_section(".debug_str_offsets") || elf.has_section(".debug_addr"));
}

void copy_with_old_dwarf(const fs::path& file, const fs::path& copy) {
  const std::map<std::string, std::string> contents{{".debug_info", bare_units(ElfFile(file))},
                                                    {".debug_abbrev", abbreviations}};
  fs::copy_file(file, copy);
  fs::permissions(copy, fs::perms::owner_all);
  std::fstream output(copy, std::ios::in | std::ios::out | std::ios::binary);
  const ElfFile elf(file);
  std::size_t names = 0;
  elf_getshdrstrndx(elf.handle(), &names);
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.handle(), section)) != nullptr;) {
    Elf64_Shdr header = *elf64_getshdr(section);
    const char* const name = elf_strptr(elf.handle(), names, header.sh_name);
    const auto replaced = contents.find(name == nullptr ? "" : name);
    if (replaced == contents.end()) continue;
    header.sh_offset = static_cast<Elf64_Off>(output.seekp(0, std::ios::end).tellp());
    header.sh_size = replaced->second.size();
    header.sh_flags &= ~Elf64_Xword{SHF_COMPRESSED};
    output << replaced->second;
    output.seekp(static_cast<std::streamoff>(elf64_getehdr(elf.handle())->e_shoff +
                                             elf_ndxscn(section) * sizeof header))
        << bytes_of(header);
  }
  if (!output.flush()) {
    throw Error(fmt::format("cannot copy {}. Check that the temporary folder (TMPDIR) has room.",
                            file.string()));
  }
}

}  // namespace tallygrind::detail
