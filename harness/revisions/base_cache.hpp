#pragma once

#include "collector/compile/cache.hpp"
#include "harness/revisions/base.hpp"

namespace tallygrind::detail {

/// Keeps the counts of a base while nothing that is known to have gone into them has changed.
class BaseCache {
 public:
  /// `identity` tells apart whatever else decides how the base in `tree` is measured.
  BaseCache(const Worktree& tree, const Recipe& recipe, const std::string& identity);

  /// Its paths are made those of `tree`, so that a report can quote the source.
  std::optional<Base> find() const;
  /// Call it once both sides are built. Keeps nothing that is timed, failed or in doubt.
  void store(const Base& base) const;

 private:
  const Worktree& tree_;
  BuildCache cache_ = BuildCache::from_environment();
  timespec started_ = file_clock_now();
  /// Outside the tree: what the commands and the environment name, and the programs on PATH.
  std::set<std::string> named_files_;
  std::string key_;
};

}  // namespace tallygrind::detail
