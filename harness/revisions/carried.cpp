#include "harness/revisions/carried.hpp"

#include <algorithm>

#include "stats/result/conditions.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

Carried take_carried(const Repository& repository, const fs::path& top, const Recipe& recipe,
                     TreeFiles::Untracked untracked, const std::string& origin) {
  const std::vector<std::string> paths = carried_paths(repository, recipe);
  const TreeFiles files(repository, top, paths, untracked);
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (files.has(paths[i])) continue;
    throw Error(
        fmt::format("carry names \"{}\", but git knows no such file or folder in {}. It takes "
                    "paths, not patterns.",
                    recipe.carry[i], origin));
  }
  return {files, files.digest(),
          fmt::format("These files were carried from {} to every side: {}.", origin,
                      join(recipe.carry, ", "))};
}

}  // namespace

std::optional<fs::path> path_from_top(const Repository& repository, const fs::path& path) {
  const fs::path below =
      path.is_absolute() ? path.lexically_relative(repository.top()) : repository.prefix() / path;
  fs::path normal = (below / "x").lexically_normal().parent_path();
  if (below.empty() || (!normal.empty() && *normal.begin() == "..")) return std::nullopt;
  return normal;
}

std::vector<std::string> carried_paths(const Repository& repository, const Recipe& recipe) {
  std::vector<std::string> paths;
  for (const std::string& given : recipe.carry) {
    const std::optional<fs::path> path = path_from_top(repository, given);
    if (!path || path->empty() || path == path_from_top(repository, ".")) {
      throw Error(
          fmt::format("carry names \"{}\", which is {}. Name the files and folders that hold the "
                      "benchmarks.",
                      given, path ? "the whole project" : "outside the repository"));
    }
    paths.push_back(*path);
  }
  return paths;
}

bool commit_has(const Repository& repository, const std::string& commit, const fs::path& path) {
  return !repository.try_asking({"rev-parse", "--verify", "--quiet", commit + ":" + path.string()})
              .empty();
}

std::optional<Carried> carried_from(Worktrees& trees, const std::string& commit,
                                    const Recipe& recipe) {
  if (recipe.carry.empty()) return std::nullopt;
  const Repository& repository = trees.repository;
  const bool has_all = std::ranges::all_of(
      carried_paths(repository, recipe),
      [&](const std::string& path) { return commit_has(repository, commit, path); });
  const std::string source = has_all ? commit : repository.resolve("HEAD");
  // A tree of its own, which no build changes.
  return take_carried(repository, trees.add(source).top(), recipe, TreeFiles::Untracked::left_out,
                      source.substr(0, 10));
}

std::optional<Carried> carried_from_working_tree(const Repository& repository, const Recipe& recipe,
                                                 TreeFiles::Untracked untracked) {
  if (recipe.carry.empty()) return std::nullopt;
  return take_carried(repository, repository.top(), recipe, untracked, "the working tree");
}

void stamp(Result& result, const Carried& carried) {
  for (Benchmark& benchmark : result.benchmarks) {
    benchmark.info.context[carried_key] = carried.digest;
  }
}

}  // namespace tallygrind::detail
