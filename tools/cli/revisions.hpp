#pragma once

#include <tallygrind/comparison.hpp>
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

/// Where one side of a comparison is measured.
class Site {
 public:
  explicit Site(std::string label) : label_(std::move(label)) {}
  Site(const Site&) = delete;
  Site& operator=(const Site&) = delete;
  virtual ~Site() = default;

  /// Its name in messages.
  const std::string& label() const { return label_; }
  /// `program` with these arguments, as it must run to measure this side.
  virtual detail::Command command(const std::string& program,
                                  const std::vector<std::string>& arguments) const = 0;
  /// Throws if what was loaded is not this side's own code. Gives warnings if it only may not be.
  virtual std::vector<std::string> review(const Result& result) const = 0;

 private:
  std::string label_;
};

/// A revision in its worktree.
class Checkout final : public Site {
 public:
  Checkout(const detail::Worktree& worktree, std::string label)
      : Site(std::move(label)), tree(worktree) {}

  detail::Command command(const std::string& program,
                          const std::vector<std::string>& arguments) const override;
  std::vector<std::string> review(const Result& result) const override;

  const detail::Worktree& tree;
  detail::BuildTimes built{};
};

/// How a side is built, and what is measured in it.
class Recipe {
 public:
  Option build_option();
  Option rounds_option();
  /// Takes the measuring command from after the first `own` operands, and checks its options. What
  /// is not given comes from the configuration.
  void take_command(const Subcommand& owner, const std::vector<std::string>& operands,
                    std::size_t own, const std::filesystem::path& config_file);

  /// Words of the command, any of which may name a file that it reads.
  const std::vector<std::string>& command() const { return command_; }
  bool is_from_config() const { return is_from_config_; }
  /// The same for the same two commands.
  std::string hash() const;

  void build(Checkout& checkout, Progress& progress) const;
  Result measure(const Site& site, Progress& progress) const;
  /// If the first results have times, measures both again in turns, so that a drift in the
  /// machine's speed falls on both alike.
  void add_timing_rounds(const Site& old_side, Result& before, const Site& new_side, Result& after,
                         Progress& progress) const;

 private:
  /// Later than the stamp of any file written so far. That clock moves in steps of milliseconds.
  static timespec next_file_time();

  std::optional<std::string> build_;
  std::vector<std::string> command_;
  bool is_from_config_ = false;
  int rounds_ = 8;
  timespec started_{};
};

bool has_times(const Result& result);

Comparison::Revision revision_of(const detail::Repository& repository, const std::string& name,
                                 const std::string& commit);

}  // namespace tallygrind::cli
