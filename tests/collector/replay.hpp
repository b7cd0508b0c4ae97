#pragma once

#include <atomic>

#include "collector/engine/engine.hpp"

namespace tallygrind::test {

/// How one job goes.
struct Take {
  /// Chooses the dumps in recorded/, which has them for 10 and for 12.
  int nops = 10;
  /// The last thing that the runtime reports.
  std::string record = "stage done";
  int signal = 0;
};

/// An engine that starts no process, and gives Callgrind's recorded dumps to the real reader.
class Replay final : public detail::Engine {
 public:
  /// Asked as each job starts. It may throw, as a real engine does for a process that it loses.
  std::function<Take(const detail::Job&)> script = [](const detail::Job&) { return Take(); };
  bool can_fork = true;
  bool is_fresh = true;

  std::atomic<int> new_processes = 0;
  int loads = 0;
  int forks = 0;

  CallgrindOptions settle(const Conditions& /*conditions*/,
                          CallgrindOptions options) const override {
    options.engine = CountingEngine::callgrind;
    return options;
  }
  bool knows_callers(const CallgrindOptions& /*options*/) const override { return true; }
  /// Those of Callgrind.
  detail::Passes passes(const CallgrindOptions& options) const override;
  void run(const detail::Job& job, const Conditions& conditions, detail::Binaries& binaries,
           const std::function<void(const detail::Ended&)>& on_ended) override;
  std::unique_ptr<detail::LoadedProgram> load(const detail::Job& job,
                                              const Conditions& conditions) override;

 private:
  class Parent;

  void play(const detail::Job& job, detail::Binaries& binaries,
            const std::function<void(const detail::Ended&)>& on_ended) const;
};

}  // namespace tallygrind::test
