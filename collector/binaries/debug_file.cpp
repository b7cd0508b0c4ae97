#include "collector/binaries/debug_file.hpp"

#include <elfutils/libdwelf.h>
#include <zlib.h>

#include <deque>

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
    Dwarf_Die entry;
    Dwarf_Die split;
    Dwarf_Half version = 0;
    std::uint8_t type = 0;
    // clang writes no table of the units' addresses.
    for (Dwarf_CU* unit = nullptr; dwarf_ && dwarf_get_units(dwarf_.get(), unit, &unit, &version,
                                                             &type, &entry, &split) == 0;) {
      const bool is_split = type == DW_UT_skeleton && split.addr != nullptr;
      DebugUnit& added = units_.emplace_back(DebugUnit{entry, is_split ? split : entry, version});
      for_each_range(&entry,
                     [&](Dwarf_Addr start, Dwarf_Addr end) { unit_at_.set(start, end, &added); });
    }
  }

  DebugUnit* at(std::uint64_t address) const { return unit_at_.at(address); }

 private:
  std::optional<ElfFile> separate_;
  std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_;
  std::deque<DebugUnit> units_;
  AddressMap<DebugUnit> unit_at_;
};

DebugFile::DebugFile(const ElfFile& elf, fs::path path) : elf_(elf), path_(std::move(path)) {}
DebugFile::~DebugFile() = default;

DebugUnit* DebugFile::unit_at(std::uint64_t address) {
  if (!units_) units_ = std::make_unique<Units>(elf_, path_);
  return units_->at(address);
}

}  // namespace tallygrind::detail
