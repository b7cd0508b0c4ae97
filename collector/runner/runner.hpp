#pragma once

#include <tallygrind/result.hpp>

#include "collector/runner/loaded_programs.hpp"
#include "collector/runner/workload.hpp"

namespace tallygrind::detail {

/// What to find out about some cases.
struct Request {
  /// Its `number` is only checked: each case has its own.
  std::optional<CallgrindOptions> counting{};
  std::optional<Sampling> timing{};
  /// How many cases are counted at once.
  int jobs = 1;
  bool may_fork = true;
};

/// Measures the cases of any workloads. It owns the processes, the repeats and the progress, and
/// keeps the last loaded parents for the next request.
class Runner {
 public:
  /// Throws `UsageError` if a condition is out of range.
  Runner(std::unique_ptr<Engine> engine, Conditions conditions, std::size_t most_parents = 1);

  const Conditions& conditions() const { return conditions_; }
  void report_progress(std::string_view step) const;
  /// Throws at once what would otherwise go wrong only after a long build.
  void check(const Request& request) const;

  /// A case that fails does so alone. After Ctrl-C, those not yet measured are failed.
  Result measure(const std::vector<Case>& cases, const Request& request);
  /// Throws what kept the case from being measured.
  Result measure_case(const Case& chosen, const Request& request);

 private:
  class Run;

  std::unique_ptr<Engine> engine_;
  Conditions conditions_;
  LoadedPrograms parents_;
};

}  // namespace tallygrind::detail
