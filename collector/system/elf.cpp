#include "collector/system/elf.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <gelf.h>

#include <algorithm>
#include <cstring>

#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

struct Section {
  GElf_Shdr header{};
  Elf_Data* data = nullptr;

  std::string_view bytes() const { return {static_cast<const char*>(data->d_buf), data->d_size}; }
};

template <typename Wanted>
std::vector<Section> sections_of(Elf* elf, Wanted is_wanted) {
  std::vector<Section> sections;
  for (Elf_Scn* next = nullptr; elf != nullptr && (next = elf_nextscn(elf, next)) != nullptr;) {
    Section section;
    if (gelf_getshdr(next, &section.header) == nullptr || !is_wanted(section.header)) continue;
    section.data = elf_getdata(next, nullptr);
    if (section.data != nullptr && section.data->d_buf != nullptr) sections.push_back(section);
  }
  return sections;
}

std::string_view string_at(Elf* elf, std::size_t table, std::size_t offset) {
  const char* const text = elf_strptr(elf, table, offset);
  return text == nullptr ? "" : text;
}

Elf* begin_reading(const Descriptor& file) {
  static const bool is_ready = elf_version(EV_CURRENT) != EV_NONE;
  return is_ready && file ? elf_begin(file.get(), ELF_C_READ_MMAP, nullptr) : nullptr;
}

}  // namespace

ElfFile::ElfFile(const std::filesystem::path& path)
    : file_(::open(path.c_str(), O_RDONLY | O_CLOEXEC)), elf_(begin_reading(file_), elf_end) {}

std::string_view ElfFile::section(std::string_view name) const {
  std::size_t names = 0;
  elf_getshdrstrndx(elf_.get(), &names);
  const std::vector<Section> found = sections_of(elf_.get(), [&](const GElf_Shdr& header) {
    return string_at(elf_.get(), names, header.sh_name) == name;
  });
  return found.empty() ? "" : found[0].bytes();
}

std::optional<std::uint64_t> ElfFile::function_start(std::uint64_t address) const {
  if (!function_starts_) {
    std::vector<std::uint64_t>& starts = function_starts_.emplace();
    std::size_t count = 0;
    elf_getphdrnum(elf_.get(), &count);
    for (GElf_Phdr segment{}; count-- != 0;) {
      gelf_getphdr(elf_.get(), static_cast<int>(count), &segment);
      if (segment.p_type != PT_GNU_EH_FRAME) continue;
      // After a header, linkers put pairs of 32-bit offsets, of which the first leads to a
      // function.
      const std::string_view table = bytes_at(segment.p_vaddr).substr(0, segment.p_filesz);
      for (std::size_t at = 12; at + 8 <= table.size(); at += 8) {
        std::int32_t offset = 0;
        std::memcpy(&offset, &table[at], sizeof offset);
        starts.push_back(segment.p_vaddr + static_cast<std::uint64_t>(std::int64_t{offset}));
      }
    }
    // Assembly code often has no entry there.
    for (const Symbol& symbol : symbols([](std::string_view) { return true; })) {
      if (symbol.is_defined && symbol.is_function) starts.push_back(symbol.address);
    }
    std::ranges::sort(starts);
  }
  const auto after = std::ranges::upper_bound(*function_starts_, address);
  return after == function_starts_->begin() ? std::nullopt : std::optional(*std::prev(after));
}

unsigned ElfFile::machine() const {
  GElf_Ehdr header{};
  return gelf_getehdr(elf_.get(), &header) != nullptr ? header.e_machine : 0;
}

std::string_view ElfFile::bytes_at(std::uint64_t address) const {
  std::size_t size = 0;
  const char* const bytes = elf_rawfile(elf_.get(), &size);
  GElf_Phdr segment;
  for (int i = 0; bytes != nullptr && gelf_getphdr(elf_.get(), i, &segment) != nullptr; ++i) {
    const std::uint64_t within = address - segment.p_vaddr;
    if (segment.p_type == PT_LOAD && within < segment.p_filesz &&
        segment.p_offset + within < size) {
      return std::string_view(bytes, size)
          .substr(segment.p_offset + within, segment.p_filesz - within);
    }
  }
  return {};
}

bool ElfFile::has_symbol(std::initializer_list<std::string_view> starts) const {
  const auto has_start = [&](std::string_view name) {
    return std::ranges::any_of(starts,
                               [&](std::string_view start) { return name.starts_with(start); });
  };
  return !symbols(has_start).empty();
}

std::vector<ElfFile::Symbol> ElfFile::symbols(
    const std::function<bool(std::string_view)>& is_wanted) const {
  const auto is_table = [](const GElf_Shdr& header) {
    return header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM;
  };
  std::vector<Symbol> found;
  for (const Section& table : sections_of(elf_.get(), is_table)) {
    GElf_Sym symbol{};
    for (int i = 0; gelf_getsym(table.data, i, &symbol) != nullptr; ++i) {
      const std::string_view name = string_at(elf_.get(), table.header.sh_link, symbol.st_name);
      if (is_wanted(name)) {
        found.push_back({name, symbol.st_value, symbol.st_size, symbol.st_shndx != SHN_UNDEF,
                         GELF_ST_TYPE(symbol.st_info) == STT_FUNC});
      }
    }
  }
  return found;
}

bool ElfFile::needs_library(std::string_view start) const {
  const auto is_dynamic = [](const GElf_Shdr& header) { return header.sh_type == SHT_DYNAMIC; };
  for (const Section& table : sections_of(elf_.get(), is_dynamic)) {
    GElf_Dyn entry{};
    for (int i = 0; gelf_getdyn(table.data, i, &entry) != nullptr; ++i) {
      if (entry.d_tag == DT_NEEDED &&
          file_name(string_at(elf_.get(), table.header.sh_link, entry.d_un.d_val))
              .starts_with(start)) {
        return true;
      }
    }
  }
  return false;
}

std::filesystem::path ElfFile::loader() const {
  const std::string_view path = section(".interp");
  return path.substr(0, path.find('\0'));
}

bool ElfFile::has_constant(std::string_view text) const {
  return contains(section(".rodata"), std::string(text) + '\0');
}

std::string ElfFile::note(std::string_view owner, unsigned type) const {
  const auto holds_notes = [](const GElf_Shdr& header) { return header.sh_type == SHT_NOTE; };
  for (const Section& notes : sections_of(elf_.get(), holds_notes)) {
    GElf_Nhdr header{};
    std::size_t name = 0;
    std::size_t contents = 0;
    for (std::size_t at = 0; (at = gelf_getnote(notes.data, at, &header, &name, &contents)) != 0;) {
      if (header.n_type == type && notes.bytes().substr(name, header.n_namesz - 1) == owner) {
        return std::string(owner).append(notes.bytes().substr(contents, header.n_descsz));
      }
    }
  }
  return {};
}

std::string ElfFile::build_id() const {
  const std::string found = note("GNU", NT_GNU_BUILD_ID);
  std::string_view bytes = found;
  consume(bytes, "GNU");
  std::string digits;
  for (const char byte : bytes) digits += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return digits;
}

std::string ElfFile::compilers() const {
  std::vector<std::string> names;
  for (const std::string_view name : split(section(".comment"), std::string_view("\0", 1))) {
    add_once(names, name);
  }
  std::ranges::sort(names);
  return join(names, "; ");
}

CodeFile describe_code_file(const std::filesystem::path& path) {
  const ElfFile elf(path);
  return {path.filename(), path, elf.build_id(), elf.compilers()};
}

}  // namespace tallygrind::detail
