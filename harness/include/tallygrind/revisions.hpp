#pragma once

#include <functional>
#include <memory>
#include <tallygrind/error.hpp>
#include <tallygrind/gate.hpp>
#include <tallygrind/report.hpp>

/// What `revs`, `builds`, `bisect` and `history` do, in the git repository around the current
/// folder. Each function throws `Error` rather than give a verdict that it is not sure of.
namespace tallygrind {

/// How one side is built and measured.
struct Recipe {
  /// For the shell.
  std::string build{};
  /// The words of a tallygrind command, such as {"run", "./bench"}.
  std::vector<std::string> measure{};
  /// How many turns each side takes if that measures time.
  int rounds = 8;
  /// The command that takes those words: a path, or a name on PATH.
  std::string program = "tallygrind";
  /// Files and folders that every commit takes from the newest, from the current folder.
  std::vector<std::string> carry{};
  /// The configuration that both commands come from, if they do. A base that cannot run them is
  /// then measured by its own version of that file.
  std::optional<std::filesystem::path> file{};

  /// Reads a tallygrind.toml.
  static Recipe load(const std::filesystem::path& path);
};

struct RevisionOptions {
  Recipe recipe{};
  GateConfig gate{};
  DiffOptions view{};
  /// For `compare_revisions` and `compare_builds`: gives no verdict, and says so if `gate` has
  /// limits.
  bool only_compares = false;

  /// For `bisect` and `history_fill`: keeps build products from one commit to the next.
  bool incremental = false;
  /// For `bisect`: seeks the first commit that is better by more than the limit.
  bool seeks_improvement = false;
  /// For `bisect`: a rise that a commit has accepted is not the one that is sought.
  bool honours_acceptances = false;

  /// The history's branch, and where it is fetched from and pushed to.
  std::string branch = "tallygrind-history";
  std::string remote = "origin";
  /// Fetches the branch first, and pushes whatever is recorded.
  bool uses_remote = false;
  /// For `history_fill`: also measures the commits that are recorded.
  bool again = false;
  /// For `history_check` and `history_show`: only the benchmarks that these globs cover.
  std::vector<std::string> filters{};

  /// Told of each long step as it begins.
  std::function<void(std::string_view)> on_progress{};
  /// Given what a person should know meanwhile, and a word for its kind, such as "warning".
  std::function<void(std::string_view kind, std::string_view text)> on_notice{};

  /// For `compare_revisions`: when to prove the causes, by building parts of the diff.
  enum class Proving : char { never, if_failed, always };
  Proving proving = Proving::never;
  int proving_builds = 12;
};

/// A comparison with all that `report` needs for it.
struct Compared {
  Comparison comparison{};
  Result before{};
  Result after{};
  /// While this lasts, so do the checkouts whose source a report quotes.
  std::shared_ptr<const void> checkouts{};
};

/// Builds and measures two commits or, without a new one, a commit and the working tree. The
/// acceptances in the messages between them are honoured.
Compared compare_revisions(const std::string& old_revision,
                           const std::optional<std::string>& new_revision,
                           const RevisionOptions& options);
/// Measures two folders that are already built.
Compared compare_builds(const std::string& old_folder, const std::string& new_folder,
                        const RevisionOptions& options);
/// Finds the first commit that is over the limit, as `comparison.first_bad_commit`.
Compared bisect(const std::string& good, const std::string& bad, const RevisionOptions& options);

/// Records `result` as the figures of a commit; by default HEAD, if it was measured there.
void history_add(const Result& result, const std::optional<std::string>& revision,
                 const RevisionOptions& options);

/// Numbers of commits.
struct Filled {
  std::size_t recorded_now = 0;
  std::size_t recorded_before = 0;
  std::size_t skipped = 0;
};
/// Builds, measures and records the commits of a range such as "v1.0..main".
Filled history_fill(const std::string& range, const RevisionOptions& options);

/// Gates `latest`, or else what is recorded for HEAD, on all that has crept in `since` a commit.
Compared history_check(std::optional<Result> latest, const std::string& since,
                       const RevisionOptions& options);

/// Reads the history of a range, and gives a function that writes it as a report.
std::function<std::string(const ReportOptions&)> history_show(const std::string& range,
                                                              const RevisionOptions& options);

}  // namespace tallygrind
