#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "collector/system/elf.hpp"
#include "stats/cycles/operation.hpp"

namespace tallygrind::detail {

/// Reads the instructions of a file, through Capstone.
class Decoder {
 public:
  explicit Decoder(const ElfFile& elf) : elf_(elf) {}
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder();

  /// Null if the file has none there. It lasts as long as this object.
  const Operation* at(std::uint64_t address);

 private:
  std::optional<Operation> decode(std::uint64_t address);

  const ElfFile& elf_;
  std::size_t capstone_ = 0;
  std::unordered_map<std::uint64_t, std::optional<Operation>> known_;
};

}  // namespace tallygrind::detail
