#pragma once

#include <string>

#include "collector/runner/workload.hpp"
#include "collector/system/scratch.hpp"

namespace tallygrind::detail {

/// Code that a Python interpreter runs, under one of the drivers in child/.
class InterpretedWorkload : public Workload {
 public:
  bool can_serve() const override { return true; }
  Passes passes(const Engine& engine, const CallgrindOptions& options) const override;

 protected:
  enum class Driver : char { snippet, pytest, asv };

  /// `python` is an interpreter or a virtual environment; by default python3.
  InterpretedWorkload(const std::string& python, Driver driver);

  /// What each case says of the interpreter.
  const Context& context() const { return context_; }
  const Scratch& scratch() const { return scratch_; }
  /// Call it first in `list`.
  void take(const Conditions& conditions) { collects_garbage_ = conditions.collects_garbage; }
  /// Gives `job` the interpreter and the driver.
  void start_driver(Job& job) const;

 private:
  Driver driver_;
  std::optional<bool> collects_garbage_;
  std::string path_;
  Context context_;
  Scratch scratch_;
};

}  // namespace tallygrind::detail
