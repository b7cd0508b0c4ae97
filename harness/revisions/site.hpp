#pragma once

#include <tallygrind/revisions.hpp>

#include "collector/git/measured_code.hpp"

namespace tallygrind::detail {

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
  virtual Command command(const std::string& program,
                          const std::vector<std::string>& arguments) const = 0;
  /// Throws if what was loaded is not this side's own code. Gives warnings if it only may not be.
  virtual std::vector<std::string> review(const Result& result) const = 0;
  /// Its folder, if that is ours to move.
  virtual std::optional<std::filesystem::path> own_folder() const { return std::nullopt; }

  /// It may lack some of today's programs, targets and cases, and is then measured without them.
  bool is_older = false;
  bool takes_carried = true;
  /// In place of today's.
  std::optional<Recipe> own_recipe{};
  /// What the last build and measurement found it to lack, in sentences.
  std::vector<std::string> lacks{};
  /// That is all of its programs, so there is nothing to measure.
  bool lacks_all = false;

 private:
  std::string label_;
};

/// A revision in its worktree.
class Checkout final : public Site {
 public:
  Checkout(const Worktree& worktree, std::string label) : Site(std::move(label)), tree(worktree) {}

  Command command(const std::string& program,
                  const std::vector<std::string>& arguments) const override {
    std::vector<std::string> words{program, arguments.at(0)};
    for (auto word = arguments.begin() + 1; word != arguments.end(); ++word) {
      words.push_back(tree.with_data_kept(*word));
    }
    return tree.command(std::move(words));
  }
  std::vector<std::string> review(const Result& result) const override {
    return check_measured_code(result, tree, built);
  }
  std::optional<std::filesystem::path> own_folder() const override { return tree.top(); }

  const Worktree& tree;
  BuildTimes built{};
};

}  // namespace tallygrind::detail
