#pragma once

#include "collector/git/repository.hpp"

namespace tallygrind::detail {

/// A tree of ours, and where the user's clone has the same repository.
struct TreeAndOriginal {
  std::filesystem::path tree;
  /// Either may be missing.
  std::filesystem::path users_tree;
  std::filesystem::path users_git_folder;
};

/// Checks out the submodules of a tree, and theirs. Their objects are borrowed from the user's
/// clone, or fetched if that lacks them. Gives a warning for each that cannot be had.
std::vector<std::string> check_out_submodules(const Repository& repository,
                                              const TreeAndOriginal& parent, bool clean);

}  // namespace tallygrind::detail
