#pragma once

#include "collector/git/worktree.hpp"

namespace tallygrind::detail {

enum class Judgement : char { good, bad, skip };

/// Drives `git bisect` in `worktree`. Gives the first bad commit or, if skipped commits hide it,
/// all that it could be.
std::vector<std::string> bisect(const Worktree& worktree, const std::string& good,
                                const std::string& bad,
                                const std::function<Judgement(const std::string& commit)>& judge);

}  // namespace tallygrind::detail
