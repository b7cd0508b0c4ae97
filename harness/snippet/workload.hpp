#pragma once

#include <tallygrind/timer.hpp>

#include "collector/runner/workload.hpp"

namespace tallygrind::detail {

/// A statement, or a symbol to load: a workload of one case.
class SnippetWorkload final : public Workload {
 public:
  /// Throws `UsageError` if the options that say what to measure do not fit together.
  explicit SnippetWorkload(TimerOptions options);

  /// Builds the snippet, or sets up the loader or the interpreter.
  std::vector<Case> list(const Conditions& conditions) override;
  void prepare(const Case& chosen, Job& job) const override;

 private:
  TimerOptions options_;
  Scratch scratch_;
  Job job_;
};

}  // namespace tallygrind::detail
