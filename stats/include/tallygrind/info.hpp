#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace tallygrind {

/// The conditions of a measurement, such as "compiler", "flags", "libc", "valgrind" and "cpu".
using Context = std::map<std::string, std::string>;

/// What a warning is about; docs/formats.md describes each.
enum class WarningCode : char {
  other,
  incomplete,
  unstable,
  optimised_away,
  missing_symbols,
  unused_noise,
  not_cached,
  library_overridden,
  unoptimised,
  manual_time,
  cases_missed,
  child_processes,
  busy_threads,
  refused_system_call,
  noisy_time,
  clock_overhead,
  gpu_timing,
  runtime,
  doubtful_input,
  device_code,
  runs_differ,
  interrupted,
  costly_first_call
};

/// By the warning's text.
using WarningCodes = std::map<std::string, WarningCode>;

/// A program, library or Python module that was measured.
struct CodeFile {
  /// As it is looked up: "libz.so.1.2.13", "package/__init__.py".
  std::string name{};
  std::string path{};
  /// Each is empty where the file does not say.
  std::string build_id{};
  std::string compiler{};
  bool operator==(const CodeFile&) const = default;
};

/// What was measured, under which conditions, and what to be wary of.
struct Info {
  std::string name{};
  /// False when the name was made up from the statement or the command.
  bool named = true;
  std::string stmt{};
  std::string setup{};
  int threads = 1;
  /// Names and values, in order. Tables can be pivoted on them.
  std::vector<std::pair<std::string, std::string>> parameters{};
  std::vector<std::string> tags{};
  /// Processed in one iteration; 0 if not declared.
  std::int64_t bytes = 0;
  std::int64_t items = 0;
  Context context{};
  std::vector<std::string> warnings{};
  WarningCodes warning_codes{};
  std::vector<CodeFile> code_files{};

  /// Adds a warning, unless it is there already.
  void warn(WarningCode code, const std::string& text);
  /// Takes from `other` what we lack.
  void absorb(Info other);
  bool operator==(const Info&) const = default;
};

}  // namespace tallygrind
