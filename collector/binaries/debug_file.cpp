#include "collector/binaries/debug_file.hpp"

#include <elfutils/libdwelf.h>
#include <zlib.h>

#include "collector/binaries/dwarf.hpp"
#include "stats/io/files.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

/// libdwfl would search too, but may also ask servers on the network.
std::optional<ElfFile> separate_debug_file(const ElfFile& elf, const fs::path& path) {
  const fs::path system_folder = "/usr/lib/debug";
  const std::string id = elf.build_id();
  std::vector<fs::path> places;
  if (id.size() > 2) {
    places.push_back(system_folder / ".build-id" / id.substr(0, 2) / (id.substr(2) + ".debug"));
  }
  GElf_Word checksum = 0;
  if (const char* const link = dwelf_elf_gnu_debuglink(elf.handle(), &checksum)) {
    const fs::path folder = path.parent_path();
    places.insert(places.end(), {folder / link, folder / ".debug" / link,
                                 system_folder / folder.relative_path() / link});
  }
  const auto has_checksum = [&](const fs::path& place) {
    const std::string bytes = read_if_present(place);
    return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) == checksum;
  };
  for (const fs::path& place : places) {
    ElfFile other(place);
    if (other.has_section(".debug_info") &&
        (id.empty() ? has_checksum(place) : other.build_id() == id)) {
      return other;
    }
  }
  return std::nullopt;
}

}  // namespace

class DebugFile::Units {
 public:
  Units(const ElfFile& elf, const fs::path& path)
      : separate_(elf.handle() == nullptr || elf.has_section(".debug_info")
                      ? std::nullopt
                      : separate_debug_file(elf, path)),
        dwarf_(dwarf_begin_elf((separate_ ? *separate_ : elf).handle(), DWARF_C_READ, nullptr),
               dwarf_end) {
    if (!dwarf_) return;
    // Opening a unit takes long, so the table of their addresses is used as far as it goes.
    Dwarf_Aranges* table = nullptr;
    std::size_t rows = 0;
    if (dwarf_getaranges(dwarf_.get(), &table, &rows) != 0) rows = 0;
    for (std::size_t row = 0; row < rows; ++row) {
      Dwarf_Addr start = 0;
      Dwarf_Word bytes = 0;
      Dwarf_Off offset = 0;
      dwarf_getarangeinfo(dwarf_onearange(table, row), &start, &bytes, &offset);
      Unit& unit = units_.try_emplace(offset, Unit{offset}).first->second;
      if (is_kept_code(start, start + bytes)) unit_at_.set(start, start + bytes, &unit);
    }
    // clang lists none there.
    std::size_t header = 0;
    for (Dwarf_Off at = 0, next = 0;
         dwarf_nextcu(dwarf_.get(), at, &next, &header, nullptr, nullptr, nullptr) == 0;
         at = next) {
      const auto [known, is_new] = units_.try_emplace(at + header, Unit{at + header});
      Unit* const unit = &known->second;
      Dwarf_Die entry;
      if (!is_new || dwarf_offdie(dwarf_.get(), unit->offset, &entry) == nullptr) continue;
      for_each_range(&entry,
                     [&](Dwarf_Addr start, Dwarf_Addr end) { unit_at_.set(start, end, unit); });
    }
  }

  DebugUnit* at(std::uint64_t address) {
    Unit* const unit = unit_at_.at(address);
    if (unit == nullptr) return nullptr;
    if (unit->opened) return &*unit->opened;
    Dwarf_Die entry;
    Dwarf_Die split;
    Dwarf_Half version = 0;
    std::uint8_t type = 0;
    if (dwarf_offdie(dwarf_.get(), unit->offset, &entry) == nullptr ||
        dwarf_cu_info(entry.cu, &version, &type, nullptr, &split, nullptr, nullptr, nullptr) != 0) {
      return nullptr;
    }
    const bool is_split = type == DW_UT_skeleton && split.addr != nullptr;
    return &unit->opened.emplace(DebugUnit{entry, is_split ? split : entry, version});
  }

 private:
  struct Unit {
    /// Of its first entry.
    Dwarf_Off offset;
    std::optional<DebugUnit> opened{};
  };

  std::optional<ElfFile> separate_;
  std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_;
  std::map<Dwarf_Off, Unit> units_;
  AddressMap<Unit> unit_at_;
};

DebugFile::DebugFile(const ElfFile& elf, fs::path path) : elf_(elf), path_(std::move(path)) {}
DebugFile::~DebugFile() = default;

DebugUnit* DebugFile::unit_at(std::uint64_t address) {
  if (!units_) units_ = std::make_unique<Units>(elf_, path_);
  return units_->at(address);
}

}  // namespace tallygrind::detail
