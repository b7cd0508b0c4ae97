#pragma once

#include "collector/system/process.hpp"

namespace tallygrind::detail {

/// A program to measure, and the conditions that the user chose for it.
struct Launch {
  std::filesystem::path program{};
  std::vector<std::string> arguments{};
  /// Searched after the caller's LD_LIBRARY_PATH.
  std::vector<std::string> library_folders{};
  /// Variables passed on purpose.
  Environment variables{};
  int threads = 1;
  /// For each process; 0 for no limit.
  double timeout_s = 0;
  std::string valgrind{};
  std::function<void(std::string_view)> on_progress{};
  std::function<void(std::string_view)> on_output{};

  void report_progress(std::string_view step, int repeat = 0, int repeats = 1) const;
  /// Throws `UsageError` if a condition is out of range.
  void validate() const;
};

/// Throws `UsageError` unless `lowest` <= `value` <= `highest`.
void require_range(std::string_view name, double value, double lowest, double highest);

}  // namespace tallygrind::detail
