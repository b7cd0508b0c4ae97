#pragma once

#include "collector/tool/containers.hpp"

namespace tallygrind::tool {

/// The blocks that were allocated in this region and are not yet freed.
class Heap {
 public:
  void start_region();
  /// Gives how far that raised the peak.
  Count add(Addr address, Count size);
  /// Gives its size, or 0 if it is not here.
  Count remove(Addr address);

 private:
  struct Allocation {
    Addr address;
    Count size;
  };

  std::size_t next(std::size_t at) const { return (at + 1) & (slots_.size() - 1); }
  /// Its slot, or else the free one that it would get.
  std::size_t slot_of(Addr address) const;
  void grow();

  List<Allocation> slots_;
  Count used_ = 0;
  Count in_use_ = 0;
  Count peak_ = 0;
};

inline constinit Heap heap;

}  // namespace tallygrind::tool
