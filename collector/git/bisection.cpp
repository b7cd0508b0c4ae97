#include "collector/git/bisection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tallygrind/error.hpp>

#include "stats/text/strings.hpp"

namespace tallygrind::detail {

std::vector<std::string> bisect(const Worktree& worktree, const std::string& good,
                                const std::string& bad,
                                const std::function<Judgement(const std::string&)>& judge) {
  static constexpr std::array terms{"good", "bad", "skip"};
  std::vector<std::string> judged{good, bad};
  Outcome step = worktree.git({"bisect", "start", "--no-checkout", bad, good});
  // Git's messages change between versions, so the end is told from its state instead.
  while (step.succeeded()) {
    const std::string next = worktree.ask({"rev-parse", "BISECT_HEAD"});
    if (std::ranges::count(judged, next) != 0) break;
    judged.push_back(next);
    step = worktree.git({"bisect", terms.at(static_cast<std::size_t>(judge(next))), next});
  }
  constexpr int only_skipped_left = 2;
  if (!step.succeeded() && step.exit_status != only_skipped_left) {
    throw Error(fmt::format("git bisect stopped: {}", trim(step.output + step.log)));
  }
  const std::string remaining =
      worktree.ask({"rev-list", "refs/bisect/bad", "--not", "--glob=refs/bisect/good-*"});
  const std::vector<std::string_view> commits = split_lines(remaining);
  return {commits.begin(), commits.end()};
}

}  // namespace tallygrind::detail
