#pragma once

#include "collector/git/history_branch.hpp"
#include "tools/cli/command.hpp"

namespace tallygrind::cli {

/// What the history commands have in common: the branch, and exchanging it with a remote.
class HistoryCommand : public Subcommand {
 protected:
  enum class Use : bool { reading, writing };
  OptionGroup history_options(Use use);

  /// Opens the branch, and fetches it if that was asked for.
  void open();
  const detail::Repository& repository() const { return repository_.value(); }
  const detail::HistoryBranch& branch() const { return branch_.value(); }

  /// Gives how many benchmarks had whole counts. Without any, nothing is recorded.
  std::size_t record(const Result& result, const std::string& commit) const;
  void push_if_asked() const;
  /// Passes its warnings on, and throws if it has no figures.
  detail::History read(const std::string& range,
                       const std::map<std::string, std::string>& renamed) const;

 private:
  std::string name_ = "tallygrind-history";
  std::string remote_ = "origin";
  bool fetches_ = false;
  bool pushes_ = false;
  std::optional<detail::Repository> repository_;
  std::optional<detail::HistoryBranch> branch_;
};

}  // namespace tallygrind::cli
