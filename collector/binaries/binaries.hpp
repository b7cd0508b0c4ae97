#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "collector/binaries/decoder.hpp"
#include "collector/binaries/inlining.hpp"
#include "collector/binaries/lines.hpp"
#include "collector/system/elf.hpp"

namespace tallygrind::detail {

/// A measured program or library, and what has been read of it.
struct Binary {
  explicit Binary(const std::string& path)
      : elf(path), debug(elf, path), lines(debug), inlining(debug), decoder(elf) {}

  ElfFile elf;
  DebugFile debug;
  Lines lines;
  Inlining inlining;
  Decoder decoder;
};

/// Keeps them open from one case to the next. For one thread at a time.
class Binaries {
 public:
  Binary& at(const std::string& path) { return binaries_.try_emplace(path, path).first->second; }

 private:
  std::map<std::string, Binary> binaries_;
};

}  // namespace tallygrind::detail
