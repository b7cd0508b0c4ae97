#pragma once

#include <list>

#include "collector/git/repository.hpp"
#include "collector/system/scratch.hpp"

namespace tallygrind::detail {

/// A temporary, detached worktree. It has its own HEAD, index and bisection, so the user's are
/// safe, and git forgets it when this object goes.
class Worktree {
 public:
  Worktree(const Repository& repository, const std::string& commit);
  Worktree(const Worktree&) = delete;
  Worktree& operator=(const Worktree&) = delete;
  ~Worktree();

  /// `clean` also removes what earlier builds left.
  void check_out(const std::string& commit, bool clean) const;
  /// False if it conflicts with what is checked out.
  bool merge(const std::string& commit) const;
  /// Why submodules could not be checked out, last time.
  const std::vector<std::string>& warnings() const { return warnings_; }
  /// Runs git here; the caller judges the outcome.
  Outcome git(std::vector<std::string> arguments) const;
  std::string ask(std::vector<std::string> arguments) const {
    return repository_.ask(std::move(arguments), top_);
  }

  /// `text` with paths in the user's working tree pointed at this one. Otherwise both revisions
  /// would quietly measure the user's own build.
  std::string relocated(std::string text) const;
  /// The same for a word of a command that runs after the build. But data that only the user's tree
  /// has, and that git does not track, is left there, or lent if the path is relative.
  std::string with_data_kept(const std::string& word) const;
  /// The paths of such data, and those outside the repository, that a word may name.
  std::vector<std::filesystem::path> data_named_by(const std::string& word) const;
  /// `words` as a command in the folder that matches the user's current one.
  Command command(std::vector<std::string> words) const;
  const std::filesystem::path& top() const { return top_; }
  /// Of the user's own working tree; empty if the repository is bare.
  std::filesystem::path users_top() const { return repository_.top(); }

 private:
  void forget() const;
  bool is_users_data(const std::filesystem::path& path) const;

  const Repository& repository_;
  Scratch scratch_;
  std::filesystem::path top_;
  mutable std::vector<std::string> warnings_;
};

/// Worktrees, together with the repository that must outlive them.
struct Worktrees {
  Repository repository;
  std::list<Worktree> trees;

  const Worktree& add(const std::string& commit) { return trees.emplace_back(repository, commit); }
};

}  // namespace tallygrind::detail
