#pragma once

#include <set>

#include "collector/git/repository.hpp"

namespace tallygrind::detail {

/// The sources in a working tree as they are on disk, with those of its submodules. All paths are
/// from its top.
class TreeFiles {
 public:
  /// Even when they are included, those that git ignores or that a build has made are not.
  enum class Untracked : bool { left_out, included };

  /// Only those at or below `paths`, if there are any.
  TreeFiles(const Repository& repository, std::filesystem::path top, std::vector<std::string> paths,
            Untracked untracked);

  const std::vector<std::string>& paths() const { return paths_; }
  /// Whether that is one of them, or a folder with some.
  bool has(const std::filesystem::path& path) const;
  /// Of their names and contents.
  std::string digest() const;
  /// Makes the same paths of another working tree hold these files, and no other tracked ones.
  void put_into(const std::filesystem::path& top) const;

 private:
  void list(const std::filesystem::path& folder, const std::vector<std::string>& paths,
            Untracked untracked);
  bool is_built(const std::filesystem::path& path) const;

  const Repository& repository_;
  std::filesystem::path top_;
  std::vector<std::string> paths_;
  std::set<std::filesystem::path> tracked_;
  std::set<std::filesystem::path> untracked_;
  /// Submodules that are not checked out. Another tree keeps what it has of them.
  std::set<std::filesystem::path> unfetched_;
};

}  // namespace tallygrind::detail
