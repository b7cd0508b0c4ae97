#pragma once

#include "collector/child/child.hpp"
#include "collector/engine/engine.hpp"
#include "collector/valgrind/valgrind.hpp"

namespace tallygrind::detail {

/// Where a process has left its files, and what is needed to read them.
struct Remains {
  const Job& job;
  const Conditions& conditions;
  std::filesystem::path folder;
  int process;
  Binaries& binaries;
};

/// An engine that is a tool on Valgrind's core. The tool supplies its arguments and its reader.
class ValgrindEngine : public Engine {
 public:
  void run(const Job& job, const Conditions& conditions, Binaries& binaries,
           const std::function<void(const Ended&)>& on_ended) final;
  std::unique_ptr<LoadedProgram> load(const Job& job, const Conditions& conditions) final;

  /// What is started. Throws if it is missing.
  virtual Valgrind program(const Conditions& conditions) const = 0;
  /// Has the child run under the tool.
  Child start(const Job& job, const Conditions& conditions, const Valgrind& valgrind) const;
  /// For a child that has left no log: throws, unless it only ran out of time.
  static void require_started(const Valgrind& valgrind, const Outcome& outcome);
  virtual std::unique_ptr<Profiles> profiles(const Remains& remains) const = 0;

 private:
  /// Adds the tool's arguments and variables to a command that so far has only Valgrind and the
  /// arguments of its core. The tool writes into `scratch`, under names such as WORD.PID.REST.
  virtual void add_tool(Command& command, const Job& job, const Scratch& scratch) const = 0;
};

/// For a job that is followed: puts our launcher before the program that `command` starts.
void add_launcher(Command& command, const Scratch& scratch);

std::string valgrind_log(const Scratch& scratch, int process);

}  // namespace tallygrind::detail
