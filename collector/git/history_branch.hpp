#pragma once

#include "collector/git/repository.hpp"

namespace tallygrind::detail {

/// The branch that holds a history. It is read together with what was last fetched of it, and
/// written without a working tree or an index.
class HistoryBranch {
 public:
  /// By commit.
  using Entries = std::map<std::string, std::vector<HistoryEntry>>;

  HistoryBranch(const Repository& repository, std::string name, std::string remote);

  /// Damaged entries are skipped, each with a warning.
  History read(const std::vector<History::Commit>& commits,
               const std::map<std::string, std::string>& renamed) const;
  Entries entries(const std::vector<History::Commit>& commits,
                  std::vector<std::string>& warnings) const;
  History::ReadProfiles profiles() const;

  /// Call it before writing. Throws if the branch, here or as it was fetched, is something else.
  void require_history() const;
  /// Adds the entry, and drops those of its commit that it supersedes or that are damaged.
  void add(HistoryEntry entry, HistoryFiles files) const;

  /// It is fine if the remote has no such branch yet.
  void fetch() const;
  /// Joins what others have pushed meanwhile, and never forces.
  void push() const;

 private:
  struct EntryFile {
    std::string path;
    std::string object;
  };

  std::string local_ref() const { return "refs/heads/" + name_; }
  std::string remote_ref() const { return "refs/remotes/" + remote_ + "/" + name_; }
  /// Of the local branch and the remote's, without one that the other contains.
  std::vector<std::string> tips() const;
  std::vector<EntryFile> list(const std::string& folder) const;
  /// `changes` are commands of git fast-import. The commit joins both tips.
  void commit(const std::string& message, const std::string& changes) const;
  std::string changes_from(const std::string& other, const std::string& ours) const;
  bool holds_history_alone(const std::string& commit) const;

  const Repository& repository_;
  std::string name_;
  std::string remote_;
};

}  // namespace tallygrind::detail
