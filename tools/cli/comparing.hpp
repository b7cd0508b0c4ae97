#pragma once

#include <tallygrind/gate.hpp>

#include "stats/gate/project.hpp"
#include "tools/cli/output.hpp"

namespace tallygrind::cli {

struct TwoResults {
  /// Nothing for a missing baseline.
  std::optional<Result> before;
  Result after;
  std::optional<std::pair<Comparison::Revision, Comparison::Revision>> revisions{};
};

/// Reads `file`; or if that is empty, tallygrind.toml if it is there.
detail::Project read_project(const std::filesystem::path& file);

/// What the comparing commands have in common: the view, the gate and the report.
class Comparer {
 public:
  OptionGroup view_options();
  OptionGroup gate_options();
  /// For commands that may also only compare.
  OptionGroup optional_gate_options();
  OptionGroup output_options();

  /// Any gate option asks for one.
  bool wants_gate(bool by_default) const {
    return !is_only_comparing_ && (by_default || has_gate_options_);
  }
  const std::filesystem::path& config_file() const { return config_file_; }
  /// Reads the configuration and checks the destinations, before any long work.
  void prepare(bool gated, std::vector<std::string> inputs);

  const std::map<std::string, std::string>& renamed() const { return view_.renamed; }
  const GateConfig& config() const { return config_; }
  /// `diff` or, if gated, `check`.
  Comparison compare(const TwoResults& results) const;
  /// Saves and prints. Gives the exit status that the gate calls for.
  Exit deliver(const Comparison& comparison, const TwoResults& results) const;

 private:
  void take_limit(const std::string& text);
  DiffOptions view_for(const TwoResults& results) const;

  DiffOptions view_;
  /// Each is OLD=NEW.
  std::vector<std::string> renames_;
  std::filesystem::path config_file_;
  Rule from_flags_;
  bool has_gate_options_ = false;
  bool is_only_comparing_ = false;
  bool gated_ = false;
  GateConfig config_;
  Output output_;
};

/// Reads both at once. If `may_be_missing`, an old file that does not exist is no error.
TwoResults load_both(const std::string& old_file, const std::string& new_file, bool may_be_missing);

}  // namespace tallygrind::cli
