#pragma once

#include <tallygrind/revisions.hpp>

#include "collector/git/tree_files.hpp"
#include "collector/git/worktree.hpp"

namespace tallygrind::detail {

/// The files that every side takes from the newest, so that all run the same benchmarks.
struct Carried {
  TreeFiles files;
  std::string digest;
  /// Says in a report which they are, and where from.
  std::string sentence;
};

/// Each gives nothing if the recipe carries nothing, and throws if a path is not there. If `commit`
/// is older than the files, they are HEAD's.
std::optional<Carried> carried_from(Worktrees& trees, const std::string& commit,
                                    const Recipe& recipe);
std::optional<Carried> carried_from_working_tree(const Repository& repository, const Recipe& recipe,
                                                 TreeFiles::Untracked untracked);

/// Notes in each benchmark which version of the files it was measured with.
void stamp(Result& result, const Carried& carried);

/// From the top of the working tree, for a path that is from the current folder or absolute.
/// Nothing if it lies outside.
std::optional<std::filesystem::path> path_from_top(const Repository& repository,
                                                   const std::filesystem::path& path);

/// Whether the commit has a file or folder at a path from the top.
std::vector<std::string> carried_paths(const Repository& repository, const Recipe& recipe);
bool commit_has(const Repository& repository, const std::string& commit,
                const std::filesystem::path& path);

}  // namespace tallygrind::detail
