#pragma once

#include <map>
#include <memory>
#include <tallygrind/callgrind_stats.hpp>

#include "collector/tally/record_file.hpp"

namespace tallygrind::detail {

/// The counts of any stretches, threads and processes together. The files must outlive it.
struct Sum {
  /// By the path of its object, and its name.
  using Key = std::pair<std::string_view, std::string_view>;
  struct Calls {
    std::uint64_t count = 0;
    tally::Figures inclusive{};
    std::unique_ptr<cycles::Figures> simulated{};
  };
  struct Function {
    std::uint64_t address = 0;
    /// By address, and the lengths of the instructions from there on.
    std::map<std::pair<std::uint64_t, std::string_view>, std::uint64_t> runs{};
    /// What it is charged at an address, beside those.
    std::map<std::uint64_t, tally::Figures> charges{};
    std::map<std::uint64_t, cycles::Figures> simulated{};
    /// By address and callee.
    std::map<std::pair<std::uint64_t, Key>, Calls> calls{};
  };

  struct Routine {
    /// By weight and class of size.
    std::map<std::pair<Cost, Cost>, CallgrindStats::Requests> groups{};
    std::uint64_t placement = 0;
  };

  /// A peak is not the sum of two, so only some stretches can keep theirs. Throws if this one has
  /// allocated in a way that the tool could not follow.
  void add(const RecordFile& file, const RecordFile::Stretch& stretch, bool keeps_peak = true);

  std::map<Key, Function> functions;
  std::map<Key, Routine> routines;
  CallgrindStats::Chance chance;
  /// Those of the first file.
  std::string_view valgrind_release;
  std::string_view command;
};

}  // namespace tallygrind::detail
