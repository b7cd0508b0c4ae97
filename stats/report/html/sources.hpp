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
  /// Without the folders in which the two builds differ.
  std::string name{};
  std::map<std::uint32_t, BothSides<Cost>> lines{};
};

/// Only the new source is at hand. The old lines stay where they were, or all move so that the
/// first or the last ones meet: whichever leaves the least change.
std::vector<Listing> listings_of(const Tally& functions, const std::string& event);

}  // namespace tallygrind::detail
