#pragma once

#include <chrono>
#include <tallygrind/result.hpp>

#include "collector/suite/suite_program.hpp"

namespace tallygrind::detail {

struct SuiteOptions {
  /// All but the program.
  Launch conditions{};
  /// Globs. A case is selected if any matches, and if it has all the `tags`.
  std::vector<std::string> filters{};
  std::vector<std::string> tags{};
  std::optional<Shard> shard{};

  bool counts = true;
  bool times = false;
  /// Overrides each case's own, and `counting.number`.
  std::optional<std::int64_t> number{};
  CallgrindOptions counting{};
  BlockedOptions timing{};
  int jobs = 1;
  bool fork = true;
};

/// The selected cases of some suites and Google Benchmark programs.
class SuiteRun {
 public:
  /// Lists the cases. Throws if a filter or tag matches none, or two have one name.
  SuiteRun(const std::vector<std::string>& programs, SuiteOptions options);

  std::vector<Info> cases() const;
  /// A case that fails does so alone. After Ctrl-C, those not yet measured are failed.
  Result measure();

 private:
  struct Selected {
    std::size_t program;
    Case listed;
  };

  void select();
  Launch launch_for(const Selected& selected) const;
  void count_together(const std::vector<std::size_t>& group, Result& result);
  void count_all(Result& result);
  void time_all(Result& result);
  void report_progress(std::string_view step, std::size_t total);

  SuiteOptions options_;
  std::vector<std::pair<std::filesystem::path, std::unique_ptr<SuiteProgram>>> programs_;
  std::vector<Selected> selected_;
  std::size_t steps_done_ = 0;
  std::chrono::steady_clock::time_point first_step_done_;
};

}  // namespace tallygrind::detail
