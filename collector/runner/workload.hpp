#pragma once

#include <tallygrind/error.hpp>

#include "collector/clock/wall_clock.hpp"
#include "collector/engine/engine.hpp"
#include "collector/engine/repeat.hpp"

namespace tallygrind::detail {

class Workload;

/// One thing to measure.
struct Case {
  const Workload* workload = nullptr;
  /// What is known of it before it runs.
  Info info{};
  /// Its place among the workload's.
  std::uint32_t index = 0;
  /// Iterations to count.
  std::int64_t number = 100;
  /// Only cases with the same value can be forked from one loaded program.
  int load = 0;
  /// If listing has already shown that it cannot be measured, why not.
  std::optional<std::string> failure{};
  /// Likewise if it is not meant to be.
  std::optional<std::string> skip{};
};

/// A listing went well, and found nothing to measure.
class NoCases : public Error {
 public:
  using Error::Error;
};

/// A kind of code to measure. It says what to run and what came of it; `Runner` does the rest.
class Workload {
 public:
  virtual ~Workload() = default;

  /// Builds or asks the program, if that is needed.
  virtual std::vector<Case> list(const Conditions& conditions) = 0;
  /// `job` comes with the mode, the iterations, the threads and the case's index.
  virtual void prepare(const Case& chosen, Job& job) const = 0;
  /// Throws, with the cause, if the job gave no count.
  virtual Repeat interpret(const Ended& ended) const { return read_loops(ended); }
  /// For a case of which only the run shows how many benchmarks it has.
  virtual std::vector<Repeat> interpret_all(const Ended& ended) const {
    std::vector<Repeat> repeats;
    repeats.push_back(interpret(ended));
    return repeats;
  }

  /// Whether the runtime can load the program once, and fork it for each case.
  virtual bool can_serve() const { return false; }
  /// The further runs that tell more of its cases than their count does.
  virtual Passes passes(const Engine& /*engine*/, const CallgrindOptions& /*options*/) const {
    return {};
  }
  virtual std::unique_ptr<Clock> clock(const Case& /*chosen*/, Job job,
                                       const Conditions& conditions,
                                       const Sampling& sampling) const {
    return runtime_clock(std::move(job), conditions, sampling);
  }
};

}  // namespace tallygrind::detail
