#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "collector/compile/inputs.hpp"

namespace tallygrind::detail {

/// Products of build steps, by key. An entry is one file that is replaced whole and copied out
/// before use, so any number of processes can share the cache without locks.
class BuildCache {
 public:
  /// Holds nothing.
  BuildCache() = default;
  BuildCache(const std::filesystem::path& root, std::uintmax_t max_bytes);
  /// As TALLYGRIND_CACHE_DIR and TALLYGRIND_CACHE_MB say.
  static BuildCache from_environment();

  /// Empty if there is nowhere to cache.
  const std::filesystem::path& folder() const { return folder_; }

  /// Nothing if the entry is absent or damaged, or its inputs have changed.
  std::optional<std::string> find(const std::string& key, Inputs* its_inputs = nullptr) const;
  /// Then drops the least recently used entries that are over the bound. Throws if it cannot write.
  void store(const std::string& key, const Inputs& inputs, std::string_view product) const;

  /// Where to keep a file that is too large to copy out. It is dropped together with the entry.
  std::filesystem::path attachment(const std::string& key, std::string_view suffix) const;
  /// Some room is left for the entries that are made from such a file.
  bool has_room_for(std::uintmax_t bytes) const { return bytes <= max_bytes_ / 10 * 9; }

 private:
  void evict() const;

  std::filesystem::path folder_;
  std::uintmax_t max_bytes_ = 0;
};

}  // namespace tallygrind::detail
