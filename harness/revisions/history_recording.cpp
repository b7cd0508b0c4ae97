#include <algorithm>

#include "collector/git/history_branch.hpp"
#include "collector/system/interrupt.hpp"
#include "harness/revisions/workshop.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

class Recorder {
 public:
  explicit Recorder(const RevisionOptions& options) : options_(options) {
    if (options.uses_remote) branch_.fetch();
    branch_.require_history();
  }

  void add(Result result, const std::optional<std::string>& revision) const {
    const std::string commit = repository_.resolve(revision.value_or("HEAD"));
    if (!revision) require_measured_at(commit, result);
    if (!options_.recipe.carry.empty() && commit == repository_.resolve("HEAD")) {
      stamp(result,
            carried_from_working_tree(repository_, options_.recipe, TreeFiles::Untracked::left_out)
                .value());
    }
    if (!record(result, commit)) throw Error("the result has no counts to record.");
    if (options_.uses_remote) branch_.push();
  }

  Filled fill_range(Workshop& workshop, const std::string& range) {
    const std::vector<History::Commit> commits = repository_.line_of(range);
    if (commits.empty()) throw Error(fmt::format("the range {} has no commits.", range));
    newest_ = repository_.try_asking({"rev-parse", "--verify", "HEAD"});
    if (newest_.empty() || repository_.is_ancestor(newest_, commits.back().id)) {
      newest_ = commits.back().id;
    }
    workshop.carry(carried_from(trees_, newest_, options_.recipe));
    if (const Carried* const carried = workshop.carried()) {
      notify(options_, "note", carried->sentence);
    }
    std::vector<std::string> warnings;
    HistoryBranch::Entries known = branch_.entries(commits, warnings);
    for (const std::string& warning : warnings) notify(options_, "warning", warning);
    if (options_.again) known.clear();
    Filled filled;
    for (const History::Commit& commit : commits) {
      const std::vector<HistoryEntry>& entries = known[commit.id];
      const auto was_tried = [&](const HistoryEntry& entry) {
        return entry.skip && entry.skip->recipe == workshop.recipe_hash();
      };
      if (std::ranges::any_of(entries, [](const HistoryEntry& entry) { return !entry.skip; })) {
        ++filled.recorded_before;
      } else if (std::ranges::none_of(entries, was_tried) && fill(workshop, commit.id)) {
        ++filled.recorded_now;
      } else {
        ++filled.skipped;
      }
    }
    if (options_.uses_remote) branch_.push();
    return filled;
  }

 private:
  /// False if no benchmark has a whole count, and so nothing is recorded.
  bool record(const Result& result, const std::string& commit) const {
    if (const auto& shard = result.shard) {
      throw Error(
          fmt::format("this result is only shard {}/{}, and a history cannot tell whether the "
                      "others will come. Join them with `tallygrind merge`, and record that.",
                      shard->index, shard->count));
    }
    for (const Benchmark& benchmark : result.benchmarks) {
      if (benchmark.status == Status::skipped || (benchmark.counts && benchmark.counts->complete)) {
        continue;
      }
      notify(options_, "warning",
             fmt::format("{} is not recorded, since it has no whole count. {}", benchmark.info.name,
                         benchmark.reason));
    }
    HistoryFiles files;
    HistoryEntry entry = entry_of(result, commit, files);
    const std::int64_t count = std::ssize(entry.figures);
    if (count == 0) return false;
    branch_.add(std::move(entry), std::move(files));
    notify(options_, "recorded",
           fmt::format("{} of {}", count_of(count, "benchmark"), repository_.describe(commit)));
    return true;
  }

  bool fill(const Workshop& workshop, const std::string& commit) {
    if (tree_) {
      tree_->check_out(commit, !options_.incremental);
    } else {
      tree_.emplace(repository_, commit);
    }
    Checkout checkout(*tree_, repository_.describe(commit));
    checkout.is_older = commit != newest_;
    try {
      workshop.build(checkout);
      if (record(workshop.measure(checkout), commit)) return true;
      throw RevisionError(fmt::format("{} has no counts.{}{}", checkout.label(),
                                      checkout.lacks.empty() ? "" : " ",
                                      join(checkout.lacks, " ")));
    } catch (const RevisionError& error) {
      throw_if_interrupted();
      const std::string reason = error.what();
      notify(options_, "skipped", reason);
      // Not the build's output, which may hold what must not be published.
      branch_.add({.commit = commit,
                   .skip = {{workshop.recipe_hash(), reason.substr(0, reason.find('\n'))}}},
                  {});
      return false;
    }
  }

  void require_measured_at(const std::string& head, const Result& result) const {
    Context context = result.benchmarks.empty() ? Context() : result.benchmarks[0].info.context;
    const std::string& measured = context["commit"];
    if (!measured.empty() && measured != head &&
        !repository_
             .try_asking(
                 {"rev-parse", "--verify", "--quiet", "--end-of-options", measured + "^{commit}"})
             .empty()) {
      throw Error(fmt::format("the result was measured while {} was checked out, and now {} is. "
                              "Say which one it belongs to.",
                              measured.substr(0, 10), head.substr(0, 10)),
                  {"commit"});
    }
    if (repository_.has_uncommitted_changes()) {
      notify(options_, "warning", "There are uncommitted changes, which the figures may include.");
    }
  }

  const RevisionOptions& options_;
  Worktrees trees_;
  const Repository& repository_ = trees_.repository;
  HistoryBranch branch_{repository_, options_.branch, options_.remote};
  std::optional<Worktree> tree_;
  /// What today's commands are taken to be written for.
  std::string newest_;
};

}  // namespace
}  // namespace tallygrind::detail

namespace tallygrind {

void history_add(const Result& result, const std::optional<std::string>& revision,
                 const RevisionOptions& options) {
  detail::Recorder(options).add(result, revision);
}

Filled history_fill(const std::string& range, const RevisionOptions& options) {
  detail::Workshop workshop(options);
  return detail::Recorder(options).fill_range(workshop, range);
}

}  // namespace tallygrind
