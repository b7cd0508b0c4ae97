#pragma once

#include <tallygrind/info.hpp>

#include "collector/system/process.hpp"
#include "stats/history/history.hpp"

namespace tallygrind::detail {

/// What git puts between paths under -z.
inline constexpr std::string_view nul("\0", 1);

/// Ours, without the variables by which a git hook would aim commands at the user's tree and index.
Environment without_git_locations();

/// The "commit" that is checked out around the current folder, if there is one.
Context checkout_context();

/// The git repository around the current folder.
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
  std::string tree_of(const std::string& commit) const {
    return ask({"rev-parse", commit + "^{tree}"});
  }
  bool has_uncommitted_changes() const;

  bool is_ancestor(const std::string& ancestor, const std::string& commit) const;
  /// The commits of `range` along first parents, oldest first.
  std::vector<History::Commit> line_of(const std::string& range) const;
  /// Whether a shallow clone lacks some of those.
  bool is_cut_short(const std::string& range) const;

  /// With a `folder`, git finds its repository from there alone.
  Command git(std::vector<std::string> arguments, const std::filesystem::path& folder = {}) const;
  /// Throws with git's own message if it fails.
  std::string ask(std::vector<std::string> arguments,
                  const std::filesystem::path& folder = {}) const;
  /// Of blobs, in order. One that is missing is empty.
  std::vector<std::string> contents(const std::vector<std::string>& objects) const;
  /// Runs it with `input` as its standard input.
  static Outcome feed(Command command, const std::string& input);
  /// Empty if it fails.
  std::string try_asking(std::vector<std::string> arguments,
                         const std::filesystem::path& folder = {}) const;

  /// The same repository, but the objects that git writes go to `folder`, and only this one sees
  /// them.
  Repository with_new_objects_in(const std::filesystem::path& folder) const;

  /// Of the working tree; empty if the repository is bare.
  std::filesystem::path top() const { return tops_.empty() ? "" : tops_[0]; }
  const std::string& prefix() const { return prefix_; }

 private:
  friend class Worktree;

  std::filesystem::path program_;
  std::filesystem::path common_folder_;
  /// The top of the working tree, also as the shell spells it.
  std::vector<std::string> tops_;
  /// The current folder, from the top of the working tree.
  std::string prefix_;
  std::optional<std::filesystem::path> new_objects_;
};

}  // namespace tallygrind::detail
