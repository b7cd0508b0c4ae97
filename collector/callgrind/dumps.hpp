#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace tallygrind::detail {

/// A file of the costs since the one before.
struct Dump {
  std::filesystem::path path;
  /// What follows "Trigger: " in its header.
  std::string trigger{};
  /// Callgrind's count of basic blocks at the dump before this one, and at this one.
  std::int64_t from = 0;
  std::int64_t to = 0;

  static Dump at(const std::filesystem::path& path);
};

/// The dumps of the region that a process ended with `label`. Usually that is one, but measured
/// code may ask Callgrind for more of its own.
std::vector<std::filesystem::path> dumps_of_region(const std::filesystem::path& folder, int process,
                                                   std::string_view label);

}  // namespace tallygrind::detail
