#pragma once

#include <cstdint>
#include <string>

#include "collector/system/elf.hpp"

namespace tallygrind::detail {

/// Reads the instructions of a file, through Capstone.
class Decoder {
 public:
  explicit Decoder(const ElfFile& elf) : elf_(elf) {}
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder();

  /// In the assembler's words.
  std::string text_at(std::uint64_t address);

 private:
  const ElfFile& elf_;
  std::size_t capstone_ = 0;
};

}  // namespace tallygrind::detail
