#pragma once

#include "collector/git/repository.hpp"
#include "stats/causes/sources.hpp"

namespace tallygrind::detail {

/// The diff between two commits or trees, with renames, and a way to make all that lies between.
class Changes {
 public:
  /// Whatever is at or below a path of `left_out` is taken as the old side has it.
  Changes(const Repository& repository, std::string old_tree, const std::string& new_tree,
          const std::vector<std::string>& left_out);
  Changes(const Changes&) = delete;
  Changes& operator=(const Changes&) = delete;

  /// Has `sources` read the new side's code that has any of these words.
  void read_files_with(const std::set<std::string>& words);

  /// A commit, on no branch, of the old side with only these edits and with all that is no edit.
  std::string commit_with(const std::set<std::uint32_t>& edits) const;

 private:
  /// As in a tree. The mode of one that a side lacks is all zeros.
  struct Entry {
    std::string mode;
    std::string object;
    std::string path;
  };

  std::vector<FileChange> read(const std::string& new_tree,
                               const std::vector<std::string>& left_out);

  const Repository& repository_;
  std::string old_tree_;
  std::string new_tree_;
  /// For each file of the patch.
  std::vector<BothSides<Entry>> entries_;

 public:
  const Patch patch;
  Sources sources;
};

/// The id of a tree with all the files of a worktree, which must have no build in it yet.
std::string tree_of_files(const Repository& repository, const std::filesystem::path& top);

}  // namespace tallygrind::detail
