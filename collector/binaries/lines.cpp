#include "collector/binaries/lines.hpp"

#include "collector/binaries/dwarf.hpp"

namespace tallygrind::detail {

Lines::Line Lines::at(std::uint64_t address) {
  DebugUnit* const unit = debug_.unit_at(address);
  Dwarf_Line* const row = unit == nullptr ? nullptr : dwarf_getsrc_die(&unit->entry, address);
  const char* const name = row == nullptr ? nullptr : dwarf_linesrc(row, nullptr, nullptr);
  int number = 0;
  if (name == nullptr || dwarf_lineno(row, &number) != 0) return {};
  const auto [path, is_new] = paths_.try_emplace(name, name);
  if (is_new) {
    const std::string folder = text_of(&unit->entry, DW_AT_comp_dir);
    // Before DWARF 5, libdw puts that folder in front of the files that lie in it.
    if (unit->version >= 5 || !path->second.starts_with(folder + "/")) {
      path->second = std::filesystem::path(folder) / name;
    }
  }
  return {&path->second, static_cast<std::uint32_t>(number)};
}

}  // namespace tallygrind::detail
