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

class Runner;

/// What the `Timer`s of such a script have beyond their options.
struct Script {
  Inheritance inheritance{};
  /// Keeps loaded interpreters from one `Timer` to the next. It has their conditions.
  Runner* runner = nullptr;
};

/// A Python statement: a workload of one case.
class PythonStatement final : public InterpretedWorkload {
 public:
  PythonStatement(TimerOptions options, Inheritance inheritance);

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
