#pragma once

#include "collector/child/job.hpp"
#include "collector/clock/sampling.hpp"

namespace tallygrind::detail {

/// A way to time one case.
class Clock {
 public:
  virtual ~Clock() = default;

  /// Takes samples in a new process. It may drop earlier ones that turn out to be unlike them.
  virtual void add_process(Measurement& time) = 0;
  /// Adds any warnings, once all samples are there.
  virtual void describe(Measurement& /*time*/) const {}
};

/// For a job that has our runtime. One that says that it works on a GPU gets paired samples.
std::unique_ptr<Clock> runtime_clock(Job job, const Conditions& conditions,
                                     const Sampling& sampling);

}  // namespace tallygrind::detail
