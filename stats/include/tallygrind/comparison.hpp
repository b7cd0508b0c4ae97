#pragma once

#include <map>
#include <tallygrind/result.hpp>

namespace tallygrind {

enum class Verdict : char { unchanged, improved, regressed, inconclusive, added, removed, failed };
std::string_view to_string(Verdict verdict);

/// `inlined` is by function, with the inlined ones under their own names.
enum class Grouping : char { function, file, object, line, inlined };

struct DiffOptions {
  Grouping by = Grouping::function;
  /// Inclusive rows overlap, so they do not add up to the total. Not by line.
  bool inclusive = false;
  /// Empty for the main event, which for Callgrind is instructions.
  std::string event{};
  /// More noise, beside that of either result.
  std::vector<std::string> noise{};
  /// From an old benchmark's name to its new one. A name without its parameters renames all its
  /// cases.
  std::map<std::string, std::string> renamed{};
  /// More of those, each as "OLD=NEW". It is an error if the results lack either name.
  std::vector<std::string> renamings{};
};

/// A figure per iteration on both sides.
struct Change {
  double before = 0;
  double after = 0;
  /// Worked out from whole counts, so it is exactly 0 when they agree.
  double delta = 0;
};

/// The change of one function, file, object or line.
struct DiffRow {
  enum class Presence : char { both, added, vanished };

  std::string name{};
  std::string object{};
  Change cost{};
  /// Absent where calls are not recorded or make no sense.
  std::optional<Change> calls{};
  Presence presence = Presence::both;
  /// Where inlining moved cost between functions, they are listed here and the row is their net.
  std::vector<DiffRow> inlining{};
};

/// A function of the user's own through which a change came.
struct Blame {
  /// The function that most of the change went into.
  struct Callee {
    std::string name{};
    std::string object{};
    /// How many more times it was called in an iteration; absent if as often, or not known.
    std::optional<double> more_calls{};
  };

  std::string name{};
  std::string object{};
  /// Of the new side. Empty, and 0, without debug information.
  std::string file{};
  std::uint32_t line = 0;
  /// Per iteration: its own change, and that of the code which it made run more or less.
  double delta = 0;
  std::optional<Callee> into{};
  /// The line is gone, and stood after `line`.
  bool is_deleted = false;
};

/// Some lines of a diff.
struct Edit {
  /// Between commits, from the top of the repository.
  std::string file{};
  /// In the new revision: the line that matters most or, for a deletion, the line after it.
  std::uint32_t line = 0;
  /// Each has 40 lines at most. `new_text` begins at `first_line`.
  std::string old_text{};
  std::string new_text{};
  std::uint32_t first_line = 0;
  /// Where `old_text` begins in the old revision.
  std::uint32_t old_first_line = 0;
  /// False if there were old lines, but a saved result has only their hashes.
  bool knows_old_text = true;
  /// A few of the new revision's lines on either side of `new_text`.
  std::vector<std::string> above{};
  std::vector<std::string> below{};
};

/// An edit that has moved counts.
struct Cause {
  struct Price {
    std::string name{};
    /// Instructions per iteration, apart from layout.
    double delta = 0;
  };

  Edit edit{};
  /// Those that it does not build without, or only costs with.
  std::vector<Edit> together_with{};
  /// By building with and without it. Otherwise it is inferred from where the cost landed.
  bool proven = false;
  std::vector<Price> benchmarks{};
};

struct EventChange {
  std::string event{};
  Change denoised{};
  Change all{};
  Event description{};
  /// The part of `denoised.delta` that comes only from where things lie in memory.
  double layout_delta = 0;

  /// What limits and verdicts go by: `denoised`, had the layout stayed as it was.
  Change judged() const {
    return {denoised.before, denoised.after - layout_delta, denoised.delta - layout_delta};
  }
};

/// Judged on the medians of separate processes.
struct TimeChange {
  /// `unchanged` means no detectable change; `inconclusive`, too few processes to tell.
  Verdict verdict = Verdict::inconclusive;
  Change median_ns{};
  std::size_t processes_before = 0;
  std::size_t processes_after = 0;
  /// The relative change, as 0.05 for 5% slower.
  double estimate = 0;
  /// Its 95% confidence interval, and the rank test's two-sided p; unset if inconclusive.
  double low = 0;
  double high = 0;
  double p_value = 1;
  /// Why it is inconclusive however many processes there are, such as different cards.
  std::string obstacle{};
  bool is_gpu_time = false;
};

/// Why a gate did not pass, or would not have.
struct Finding {
  enum class Kind : char {
    regression,
    failed,
    missing,
    added,
    unstable,
    inconclusive,
    missing_baseline,
    nothing_to_compare,
    unmatched_pattern,
    incomplete,
    broken_base
  };
  Kind kind = Kind::regression;
  std::string message{};
  /// The configuration lets it pass, or a commit has accepted it.
  bool allowed = false;
  /// The end of `message` that names the culprits. It is empty if there are none.
  std::string blame{};

  struct Rise {
    /// Empty for the main event, and "time" for wall time.
    std::string event{};
    /// `before` is the whole benchmark's, even if the limit is on one of its functions.
    Change change{};
    /// How much of `change.delta` the limit allows.
    double tolerated = 0;
  };
  /// Of a regression.
  std::optional<Rise> rise{};
};

/// A benchmark's figures without its functions.
struct Summary {
  /// Each event per iteration, noise removed.
  std::vector<std::pair<std::string, double>> events{};
  std::optional<Measurement> time{};
  /// Of `events`, in their order.
  std::vector<Event> descriptions{};
  Scope scope = Scope::loop;
  bool was_skipped = false;
};

struct BenchmarkDiff {
  std::string name{};
  /// By the counts if both sides have them, else by time. A broken limit makes it `regressed`.
  Verdict verdict = Verdict::unchanged;
  /// Why there is nothing to compare, if there is not.
  std::string reason{};
  /// Every event that both sides recorded; the one that `rows` are in comes first.
  std::vector<EventChange> events{};
  /// Only what changed, largest absolute change first. Self rows add up to `events[0].denoised`.
  std::vector<DiffRow> rows{};
  /// A chain of calls that ran, outermost first, through the function that is most to blame.
  std::vector<std::string> call_path{};
  std::optional<TimeChange> time{};
  std::vector<std::string> notes{};
  std::vector<Finding> findings{};
  /// Of the new side.
  Summary latest{};
  /// The globs that were left out of both sides, beyond the built-in noise.
  std::vector<std::string> noise{};
  /// The noisy symbols, which no limit sees, rose by over a quarter of the old total.
  bool has_rise_in_noise = false;
  /// For `events[0]`, in the direction of its judged change, largest first.
  std::vector<Blame> blame{};
  /// Calls of `malloc` and its kin, where the sides have no event "Allocs".
  std::optional<Change> allocations{};
  /// Set by `bisect`, where all else is against the first bad commit's parent: the one
  /// comparison with the good commit, from which the verdict and the findings are taken.
  std::vector<BenchmarkDiff> since_good{};
  /// As in the `Info` of the new side, or without one, of the old.
  std::vector<std::pair<std::string, std::string>> parameters{};
  bool named = true;
  /// Between commits: the line of a commit's message that would accept what fails here.
  std::string acceptance{};
  /// Where causes were sought: the part of its judged change that none explains, unless that is a
  /// trifle.
  double unexplained = 0;
  /// Further notes, which matter only to one who reads the figures and `rows`.
  std::vector<std::string> row_notes{};

  bool passed() const;
};

struct Comparison {
  struct Condition {
    std::string key;
    std::string before;
    std::string after;
    bool operator==(const Condition&) const = default;
  };

  struct Commit {
    std::string id;
    std::string subject;
  };
  /// What one side was built from.
  struct Revision {
    /// As the user named it: a revision or a folder.
    std::string name{};
    std::optional<Commit> commit{};
  };

  DiffOptions options{};
  /// Differences in compiler, flags and the like, which may explain all the rest.
  std::vector<Condition> conditions{};
  std::vector<BenchmarkDiff> benchmarks{};
  /// Whether this came from `check`.
  bool gated = false;
  /// Those that belong to no one benchmark.
  std::vector<Finding> findings{};
  std::vector<std::string> warnings{};
  /// Set by `bisect`: the commit that the new side was built from.
  std::optional<Commit> first_bad_commit{};
  /// That commit is the first to have improved by more than the limit.
  bool seeks_improvement = false;
  /// The old and the new, where they are commits or folders.
  std::optional<std::pair<Revision, Revision>> revisions{};
  /// How they were built and measured, where that is not plain, such as which files were carried.
  std::vector<std::string> notes{};
  /// The edits that moved the counts, the costliest first.
  std::vector<Cause> causes{};
  /// Where there are causes: the first hundred of the other edits to C, C++ and Python.
  std::vector<Edit> other_edits{};
  /// Why an edit may have been missed, if one may and some change is unexplained.
  std::string unseen_edits{};

  bool passed() const;
  bool has_regression() const;
};

/// Pairs benchmarks by name. Two lone benchmarks are paired anyway, unless both were named. The
/// causes come from the source that the results hold, and the files that are still as measured.
Comparison diff(const Result& before, const Result& after, const DiffOptions& options = {});

std::string to_string(const Comparison& comparison);
template <>
inline constexpr bool detail::is_printable<Comparison> = true;

}  // namespace tallygrind
