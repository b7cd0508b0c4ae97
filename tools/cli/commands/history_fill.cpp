#include <algorithm>

#include "collector/system/interrupt.hpp"
#include "tools/cli/history.hpp"
#include "tools/cli/revisions.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class HistoryFill : public HistoryCommand {
 public:
  Help help() const override {
    return {"history fill", "RANGE [-- COMMAND...]",
            "Build, measure and record a range of commits.\nIt skips those that do not build, and "
            "resumes where it was stopped. Without a COMMAND, those in tallygrind.toml are used.",
            "tallygrind history fill v1.0..main --build make -- run ./bench"};
  }

  std::vector<OptionGroup> options() override {
    return {
        {"Revisions",
         {recipe_.build_option(),
          {"--incremental", "", "Keep build products between commits", setting(incremental_)},
          {"--again", "", "Also measure those that are recorded", setting(again_)},
          {"--config", "FILE", "Default: tallygrind.toml, if it is there", into(config_file_)}}},
        history_options(Use::writing)};
  }

  Exit run(const std::vector<std::string>& operands) override {
    recipe_.take_command(*this, operands, 1, config_file_);
    detail::catch_interrupts();
    open();
    const std::vector<detail::History::Commit> commits = repository().line_of(operands[0]);
    if (commits.empty()) throw Error(fmt::format("the range {} has no commits.", operands[0]));
    std::vector<std::string> warnings;
    detail::HistoryBranch::Entries known = branch().entries(commits, warnings);
    for (const std::string& warning : warnings) print_message("warning", warning);
    std::size_t before = 0;
    std::size_t now = 0;
    for (const detail::History::Commit& commit : commits) {
      const auto has_entry = [&](const auto& is_such) {
        return !again_ && std::ranges::any_of(known[commit.id], is_such);
      };
      if (has_entry([](const detail::HistoryEntry& entry) { return !entry.skip; })) {
        ++before;
      } else if (!has_entry([&](const detail::HistoryEntry& entry) {
                   return entry.skip && entry.skip->recipe == recipe_.hash();
                 })) {
        now += fill(commit.id) ? 1U : 0U;
      }
    }
    tree_.reset();
    push_if_asked();
    print(fmt::format("Of {} commits, {} were recorded now, {} before, and {} skipped.\n",
                      commits.size(), now, before, commits.size() - now - before));
    if (now + before != 0) return Exit::fine;
    throw Error("no commit could be built and measured. --again tries the skipped ones anew.");
  }

 private:
  bool fill(const std::string& commit) {
    if (tree_) {
      tree_->check_out(commit, !incremental_);
    } else {
      tree_.emplace(repository(), commit);
    }
    Checkout checkout(*tree_, repository().describe(commit));
    try {
      std::optional<Progress> progress(std::in_place);
      recipe_.build(checkout, *progress);
      const Result result = recipe_.measure(checkout, *progress);
      progress.reset();
      if (record(result, commit) != 0) return true;
      throw RevisionError(checkout.label() + " has no counts.");
    } catch (const RevisionError& error) {
      detail::throw_if_interrupted();
      const std::string reason = error.what();
      print_message("skipped", reason);
      // Not the build's output, which may hold what must not be published.
      branch().add(
          {.commit = commit, .skip = {{recipe_.hash(), reason.substr(0, reason.find('\n'))}}}, {});
      return false;
    }
  }

  Recipe recipe_;
  std::filesystem::path config_file_;
  bool incremental_ = false;
  bool again_ = false;
  std::optional<detail::Worktree> tree_;
};

}  // namespace

std::unique_ptr<Subcommand> history_fill_command() { return std::make_unique<HistoryFill>(); }

}  // namespace tallygrind::cli
