#pragma once

#include <deque>

#include "stats/compare/function_lines.hpp"
#include "stats/counts/cycles.hpp"

namespace tallygrind::detail {

/// What the lines of the new side mostly spend their cycles on.
class Waits {
 public:
  /// It knows of none unless `event` is the model's cycles.
  Waits(const Tally& functions, const std::string& event);

  using ByLine = std::map<LineMap::Place, std::string>;
  /// Such as "chain  80%", for the lines that take over 1% of the benchmark with their calls.
  ByLine of(std::uint32_t entry);
  /// A paragraph on what to do about the causes that have been named so far.
  std::string advice() const;

 private:
  Cost least_ = 0;
  /// Both by cause.
  std::deque<FunctionLines> lines_;
  std::array<bool, cycle_causes.size()> is_named_{};
};

}  // namespace tallygrind::detail
