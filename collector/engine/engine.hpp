#pragma once

#include "collector/engine/pass.hpp"

namespace tallygrind::detail {

class Binaries;

/// Told of each job as it ends, by its index. What it has left can be read until this returns.
using OnEnded = std::function<void(std::size_t, const Ended&)>;

/// A program that has been loaded once, and forks a child for each job.
class LoadedProgram {
 public:
  virtual ~LoadedProgram() = default;

  /// False if it has threads, which a child would lack.
  virtual bool can_fork() const = 0;
  /// Whether it is still there, and has loaded no file that has changed since.
  virtual bool is_fresh() = 0;
  /// Throws if the program itself dies.
  virtual void count(const std::vector<Job>& jobs, int at_once, const OnEnded& on_ended) = 0;
};

/// A way to count. Threads may use one at once.
class Engine {
 public:
  virtual ~Engine() = default;

  /// Gives `options` with all that they leave open decided, as the other functions take them.
  /// Throws if it is not installed, or cannot do what they ask.
  virtual CallgrindOptions settle(const Conditions& conditions, CallgrindOptions options) const = 0;
  /// Whether `Recording::by_callers` gives the true callers.
  virtual bool knows_callers(const CallgrindOptions& options) const = 0;
  /// The further runs that it needs to give all that `options` ask.
  virtual Passes passes(const CallgrindOptions& /*options*/) const { return {}; }

  /// Makes a job fit to be run or loaded by this engine.
  virtual void adapt(Job& /*job*/, const Conditions& /*conditions*/) {}
  /// Runs a job in a new process. `binaries` are used only within `on_ended`.
  virtual void run(const Job& job, const Conditions& conditions, Binaries& binaries,
                   const std::function<void(const Ended&)>& on_ended) = 0;
  /// Waits until the job's program has loaded. Throws if it fails before that.
  virtual std::unique_ptr<LoadedProgram> load(const Job& job, const Conditions& conditions) = 0;
};

}  // namespace tallygrind::detail
