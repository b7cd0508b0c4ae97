#pragma once

#include <tallygrind/info.hpp>

#include "collector/system/process.hpp"
#include "collector/system/scratch.hpp"

namespace tallygrind::detail {

/// The "commit" that is checked out around the current folder, if there is one.
Context checkout_context();

/// The git repository around the current folder. It is only read.
class Repository {
 public:
  /// Throws if there is none, or no git.
  Repository();

  /// The full id of the commit that `revision` names.
  std::string resolve(const std::string& revision) const;
  std::string subject(const std::string& commit) const;
  std::string describe(const std::string& commit) const {
    return commit.substr(0, 10) + " " + subject(commit);
  }
  bool has_uncommitted_changes() const;

 private:
  friend class Worktree;
  Command git(std::vector<std::string> arguments, const std::filesystem::path& folder = {}) const;
  /// Throws with git's own message if it fails.
  std::string ask(std::vector<std::string> arguments,
                  const std::filesystem::path& folder = {}) const;

  std::filesystem::path program_;
  std::filesystem::path common_folder_;
  /// The top of the working tree, also as the shell spells it.
  std::vector<std::string> tops_;
  /// The current folder, from the top of the working tree.
  std::string prefix_;
};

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
  /// Runs git here; the caller judges the outcome.
  Outcome git(std::vector<std::string> arguments) const;
  std::string ask(std::vector<std::string> arguments) const {
    return repository_.ask(std::move(arguments), top_);
  }

  /// `text` with paths in the user's working tree pointed at this one. Otherwise both revisions
  /// would quietly measure the user's own build.
  std::string relocated(std::string text) const;
  /// `words` as a command in the folder that matches the user's current one.
  Command command(std::vector<std::string> words) const;
  const std::filesystem::path& top() const { return top_; }
  /// Of the user's own working tree; empty if the repository is bare.
  std::filesystem::path users_top() const {
    return repository_.tops_.empty() ? "" : repository_.tops_[0];
  }
  /// For files that must not be in the tree.
  const std::filesystem::path& spare_folder() const { return scratch_.path(); }

 private:
  void forget() const;

  const Repository& repository_;
  Scratch scratch_;
  std::filesystem::path top_;
};

}  // namespace tallygrind::detail
