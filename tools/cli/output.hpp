#pragma once

#include <tallygrind/report.hpp>

#include "tools/cli/command.hpp"

namespace tallygrind::cli {

/// Where a result goes, and in which form.
class Output {
 public:
  Output();
  OptionGroup options();

  /// Call before measuring, so that a bad -o costs no time.
  void check_destination() const;
  /// Saves, prints, and sends the warnings to standard error.
  void deliver(const Result& result) const;

 private:
  std::filesystem::path file_;
  ReportOptions report_;
};

void print_warnings(const Result& result);

}  // namespace tallygrind::cli
