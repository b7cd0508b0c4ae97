#pragma once

#include <memory>

#include "collector/system/elf.hpp"

namespace tallygrind::detail {

struct DebugUnit;

/// The debug information of a program or library, whether it is in the file itself, or in another
/// that its build id or its debug link names. It is opened when it is first needed.
class DebugFile {
 public:
  DebugFile(const ElfFile& elf, std::filesystem::path path);
  DebugFile(const DebugFile&) = delete;
  DebugFile& operator=(const DebugFile&) = delete;
  ~DebugFile();

  /// Null if no compilation unit has that address.
  DebugUnit* unit_at(std::uint64_t address);

 private:
  class Units;
  const ElfFile& elf_;
  std::filesystem::path path_;
  std::unique_ptr<Units> units_;
};

}  // namespace tallygrind::detail
