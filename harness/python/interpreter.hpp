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
  enum class Driver : bool { snippet, pytest };

  /// `python` is an interpreter or a virtual environment; by default python3.
  InterpretedWorkload(const std::string& python, Driver driver);

  /// What each case says of the interpreter.
  const Context& context() const { return context_; }
  const Scratch& scratch() const { return scratch_; }
  /// Gives `job` the interpreter and the driver.
  void start_driver(Job& job) const;

 private:
  Driver driver_;
  std::string path_;
  Context context_;
  Scratch scratch_;
};

}  // namespace tallygrind::detail
