#pragma once

#include <tallygrind/comparison.hpp>

namespace tallygrind {

/// How much a figure may rise. With both parts set, passing either breaks it; with neither, nothing
/// does.
struct Limit {
  std::optional<double> percent{};
  /// Per iteration, in the figure's own unit; for time, nanoseconds.
  std::optional<double> absolute{};

  /// "2%", "50" or "none". Throws `UsageError`.
  static Limit parse(std::string_view text);
  bool is_set() const { return percent || absolute; }
  bool operator==(const Limit&) const = default;
};

/// What applies to the benchmarks whose names match a glob.
struct Rule {
  std::string match = "*";
  /// On instructions, or whatever a foreign profile's first event is.
  std::optional<Limit> limit{};
  std::optional<Limit> time{};
  std::map<std::string, Limit> events{};
  /// On the self cost of each function that a glob matches.
  std::map<std::string, Limit> functions{};
  std::vector<std::string> noise{};
  std::vector<Finding::Kind> allow{};
  bool operator==(const Rule&) const = default;
};

/// Later rules override the limits of earlier ones, and add to their noise and allowances. Where
/// none says otherwise, instructions may rise by 1% and nothing else is gated.
struct GateConfig {
  std::vector<Rule> rules{};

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

}  // namespace tallygrind
