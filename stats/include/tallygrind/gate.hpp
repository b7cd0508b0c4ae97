#pragma once

#include <tallygrind/comparison.hpp>

namespace tallygrind {

/// What applies to the benchmarks whose names match a glob or, if none does, to their cases.
struct Rule {
  std::string match = "*";
  /// On the main event; see `CallgrindStats::main_event`.
  std::optional<Limit> limit{};
  std::optional<Limit> time{};
  std::map<std::string, Limit> events{};
  /// On the self cost of each function that a glob matches.
  std::map<std::string, Limit> functions{};
  std::vector<std::string> noise{};
  std::vector<Finding::Kind> allow{};
  /// Whether limits also see what comes only from where things lie in memory. By default, not.
  std::optional<bool> judge_layout{};
  bool operator==(const Rule&) const = default;
};

/// Later rules override the limits of earlier ones, and add to their noise and allowances. Where
/// none says otherwise, each event has its own default limit: 1% for instructions.
struct GateConfig {
  std::vector<Rule> rules{};
  /// From each name that a benchmark once had to its next. Those that lie between the two results
  /// are followed.
  std::map<std::string, std::string> renamed{};

  /// Reads a tallygrind.toml. Throws `Error`, with the line, on any key or value it does not know.
  static GateConfig load(const std::filesystem::path& path);
  bool operator==(const GateConfig&) const = default;
};

/// `diff`, with findings. `options` chooses the rows shown, never what is gated. `before` is null
/// when there is no baseline.
Comparison check(const Result* before, const Result& after, const GateConfig& config = {},
                 const DiffOptions& options = {});

inline Comparison check(const Result& before, const Result& after, const GateConfig& config = {},
                        const DiffOptions& options = {}) {
  return check(&before, after, config, options);
}

/// The text of a baseline file that accepts `after` in place of `before`, which may be null. Throws
/// `Error` if a later gate could not rely on it.
std::string next_baseline(const Result* before, const Result& after, const GateConfig& config = {});

}  // namespace tallygrind
