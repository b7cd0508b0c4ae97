#pragma once

#include <tallygrind/error.hpp>
#include <tallygrind/result.hpp>

#include "collector/compile/inputs.hpp"
#include "collector/git/measured_code.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/console.hpp"

namespace tallygrind::cli {

/// A revision did not build, or could not be measured.
class RevisionError : public Error {
 public:
  using Error::Error;
};

/// A revision's worktree, and its name in messages.
struct Checkout {
  const detail::Worktree& tree;
  std::string label;
  detail::BuildTimes built{};
};

/// How `revs` and `bisect` build a revision and what they measure in it.
class Recipe {
 public:
  OptionGroup options();
  /// Takes the measuring command from after the two revisions, and checks its options.
  void take_command(const Subcommand& owner, const std::vector<std::string>& operands);

  /// Words of the command, any of which may name a file that it reads.
  const std::vector<std::string>& command() const { return command_; }

  void build(Checkout& checkout, Progress& progress) const;
  /// Throws if what was loaded is not the revision's own code.
  Result measure(const Checkout& checkout, Progress& progress) const;
  /// If the first results have times, measures both again in turns, so that a drift in the
  /// machine's speed falls on both alike.
  void add_timing_rounds(const Checkout& old_side, Result& before, const Checkout& new_side,
                         Result& after, Progress& progress) const;

 private:
  /// Later than the stamp of any file written so far. That clock moves in steps of milliseconds.
  static timespec next_file_time();

  std::string build_;
  std::vector<std::string> command_;
  int rounds_ = 8;
  timespec started_{};
};

bool has_times(const Result& result);

}  // namespace tallygrind::cli
