#pragma once

#include <tallygrind/timer.hpp>

#include "harness/python/interpreter.hpp"

namespace tallygrind::detail {

/// What a script that uses the Python package hands on to the measured interpreter.
struct Inheritance {
  /// The whole of sys.path; if empty, the interpreter's own.
  std::vector<std::string> path{};
  /// A pickled dictionary of global variables.
  std::string globals_file{};
};

/// A Python statement: a workload of one case.
class PythonStatement final : public InterpretedWorkload {
 public:
  explicit PythonStatement(TimerOptions options, Inheritance inheritance = {});

  std::vector<Case> list(const Conditions& conditions) override;
  void prepare(const Case& chosen, Job& job) const override;

 private:
  TimerOptions options_;
  Inheritance inheritance_;
  Records parts_;
  /// Those that the snippet imports first, as lines of "NAME=FILE". Snippets that agree on them can
  /// share a loaded interpreter.
  std::string packages_;
};

}  // namespace tallygrind::detail
