#pragma once

#include <tallygrind/revisions.hpp>

#include "tools/cli/output.hpp"

namespace tallygrind::cli {

/// `named`; or if that is empty, tallygrind.toml if it is there.
std::optional<std::filesystem::path> find_config(const std::filesystem::path& named);
Option config_option(std::filesystem::path& file);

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
  /// Puts the configuration and the view into `options`, and checks the destinations.
  void prepare(RevisionOptions& options, bool gated, std::vector<std::string> inputs) const;

  /// Saves and prints. Gives the exit status that the gate calls for.
  Exit deliver(const Compared& compared) const;

 private:
  void take_limit(const std::string& text);

  DiffOptions view_;
  std::filesystem::path config_file_;
  Rule from_flags_;
  bool has_gate_options_ = false;
  bool is_only_comparing_ = false;
  Output output_;
};

/// Reads both at once, and compares nothing yet.
Compared load_both(const std::string& old_file, const std::string& new_file);

}  // namespace tallygrind::cli
