#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "collector/binaries/debug_file.hpp"
#include "stats/profile/sites.hpp"

namespace tallygrind::detail {

/// Reads from a file's debug information which functions were inlined where. Each unit is read
/// once, when an address in it is first asked for.
class Inlining {
 public:
  explicit Inlining(DebugFile& debug);
  Inlining(const Inlining&) = delete;
  Inlining& operator=(const Inlining&) = delete;
  ~Inlining();

  /// Outermost first, and empty without debug information. They last as long as this object.
  std::vector<const InlinedCall*> at(std::uint64_t address);

 private:
  class Units;
  DebugFile& debug_;
  std::unique_ptr<Units> units_;
};

}  // namespace tallygrind::detail
