#pragma once

#include <tallygrind/report.hpp>

#include "tools/cli/command.hpp"

namespace tallygrind::cli {

/// Where a result or a comparison goes, and in which forms.
class Output {
 public:
  enum class Of : char { result, comparison, table, history };
  OptionGroup options(Of what = Of::result);

  /// Call before measuring, so that a bad path costs no time. No destination may be another, or a
  /// file that one of `inputs` names, alone or as in --option=FILE. `kept_profile` is one more.
  void check_destinations(const std::vector<std::string>& inputs,
                          const std::filesystem::path& kept_profile = {}) const;
  /// Saves, prints, and sends the warnings to standard error.
  void deliver(const Result& result) const;
  void deliver(const Comparison& comparison, const Result& before, const Result& after) const;

  void write_everywhere(const std::function<std::string(const ReportOptions&)>& write) const;

 private:
  std::vector<std::pair<Format, std::filesystem::path>> files_;
  ReportOptions report_;
};

}  // namespace tallygrind::cli
