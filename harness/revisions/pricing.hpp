#pragma once

#include "harness/revisions/workshop.hpp"

namespace tallygrind::detail {

/// Gives a comparison of two commits or trees its causes. With a `bench`, which holds the old side
/// and may hold its build, they are proven there.
void price_edits(Compared& compared, const Repository& repository, const std::string& old_commit,
                 const std::string& new_tree, const Workshop& workshop,
                 const RevisionOptions& options, const Worktree* bench = nullptr);

/// The same for figures from a history. Only the benchmarks that `is_from_old` accepts were
/// recorded at the old commit.
void price_records(Compared& compared, const Repository& repository, const std::string& old_commit,
                   const std::string& new_commit, const Recipe& recipe,
                   const std::function<bool(const std::string&)>& is_from_old = {});

}  // namespace tallygrind::detail
