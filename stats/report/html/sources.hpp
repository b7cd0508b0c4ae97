#pragma once

#include <map>
#include <tallygrind/info.hpp>

#include "stats/compare/tally.hpp"

namespace tallygrind::detail {

/// Source text, with each file read once.
class SourceLines {
 public:
  /// Line `number` of `path`, which for a name such as "<stmt>" is in `info`. Null if the file is
  /// not at hand, is no source file, or is shorter.
  const std::string* find(const std::string& path, std::uint32_t number, const Info& info);

 private:
  std::map<std::string, std::vector<std::string>> files_;
};

/// A function's self cost in one file, by line of the new side.
struct Listing {
  std::uint32_t entry = 0;
  std::string path{};
  std::map<std::uint32_t, BothSides<Cost>> lines{};
};

/// Only the new source is at hand, so an old line is placed as far below the function's first line
/// as it was.
std::vector<Listing> listings_of(const Tally& functions, const std::string& event);

}  // namespace tallygrind::detail
