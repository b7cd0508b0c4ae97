#pragma once

#include <unordered_map>

#include "collector/binaries/debug_file.hpp"

namespace tallygrind::detail {

/// Reads which source line an instruction is of. A unit's table is read when it is first asked for.
class Lines {
 public:
  explicit Lines(DebugFile& debug) : debug_(debug) {}

  struct Line {
    /// Null if it is not known. It lasts as long as this object.
    const std::string* file = nullptr;
    std::uint32_t number = 0;
  };
  Line at(std::uint64_t address);

 private:
  DebugFile& debug_;
  /// By libdw's own, which may be relative.
  std::unordered_map<const char*, std::string> paths_;
};

}  // namespace tallygrind::detail
