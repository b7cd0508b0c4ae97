#pragma once

#include <tallygrind/options.hpp>

#include "collector/system/process.hpp"

namespace tallygrind::detail {

/// A program to measure, and the conditions that the user chose for it.
struct Launch {
  std::filesystem::path program{};
  std::vector<std::string> arguments{};
  /// Our runtime, for a program that was not linked with it.
  std::filesystem::path preload{};
  /// Searched before the caller's LD_LIBRARY_PATH.
  std::vector<std::string> library_folders{};
  /// Variables passed on purpose.
  Environment variables{};
  int threads = 1;
  /// For each process; 0 for no limit.
  double timeout_s = 0;
  std::string valgrind{};
  GpuOptions gpu{};
  std::function<void(std::string_view)> on_progress{};
  std::function<void(std::string_view)> on_output{};

  void report_progress(std::string_view step, int repeat = 0, int repeats = 1) const;
  /// Throws `UsageError` if a condition is out of range.
  void validate() const;
};

/// Which of a program's cases to measure, and how often.
struct Order {
  std::int64_t number = 0;
  std::int64_t warm_up = 0;
  std::uint32_t case_index = 0;
  /// For Google Benchmark: the case's threads, and the arguments of `main` that select it. Its
  /// loop is the program's own, so there is no baseline.
  std::uint32_t threads = 1;
  std::vector<std::string> main_arguments{};
};

/// Throws `UsageError` unless `lowest` <= `value` <= `highest`.
void require_range(std::string_view name, double value, double lowest, double highest);

}  // namespace tallygrind::detail
