#pragma once

#include "harness/revisions/workshop.hpp"

namespace tallygrind::detail {

/// Gives a comparison of two commits or trees its causes. With a `bench`, which holds the old side
/// and may hold its build, they are proven there.
void price_edits(Compared& compared, const Repository& repository, const std::string& old_commit,
                 const std::string& new_tree, const Workshop& workshop,
                 const RevisionOptions& options, const Worktree* bench = nullptr);

}  // namespace tallygrind::detail
