#include "collector/engines/engines.hpp"

#include <tallygrind/error.hpp>

#include "collector/callgrind/engine.hpp"
#include "collector/engines/watching_pass.hpp"
#include "collector/tally/engine.hpp"
#include "collector/tally/installation.hpp"

namespace tallygrind::detail {
namespace {

/// The name of an option that is set, and that only Callgrind serves.
std::optional<std::string> need_for_callgrind(const Conditions& conditions,
                                              const CallgrindOptions& options) {
  if (options.cache_sim && !options.cycles) return "cache_sim";
  if (options.branch_sim && !options.cycles) return "branch_sim";
  if (options.reader == Reader::annotate) return "reader";
  if (!conditions.valgrind.empty()) return "valgrind";
  return std::nullopt;
}

class BothEngines final : public Engine {
 public:
  CallgrindOptions settle(const Conditions& conditions, CallgrindOptions options) const override {
    const std::optional<std::string> need = need_for_callgrind(conditions, options);
    if (need && options.engine == CountingEngine::tally) {
      throw UsageError("the engine tally is asked for, with an option that needs Callgrind.",
                       {"engine", *need});
    }
    if (!options.engine) {
      options.engine = need || !find_tool() ? CountingEngine::callgrind : CountingEngine::tally;
    }
    if (options.memory || options.cycles) tally_->settle(conditions, options);
    return engine(*options.engine).settle(conditions, options);
  }

  bool knows_callers(const CallgrindOptions& options) const override {
    return engine(options.engine.value()).knows_callers(options);
  }

  Passes passes(const CallgrindOptions& options) const override {
    const bool simulates = options.cache_sim || options.branch_sim;
    const bool watches =
        options.memory || options.cycles || (simulates && options.may_run_again && find_tool());
    return watches && options.engine != CountingEngine::tally
               ? Passes{watching_pass(options.memory, options.cycles)}
               : Passes();
  }

  void adapt(Job& job, const Conditions& conditions) override {
    engine(job.recording.engine).adapt(job, conditions);
  }
  void run(const Job& job, const Conditions& conditions, Binaries& binaries,
           const std::function<void(const Ended&)>& on_ended) override {
    engine(job.recording.engine).run(job, conditions, binaries, on_ended);
  }
  std::unique_ptr<LoadedProgram> load(const Job& job, const Conditions& conditions) override {
    return engine(job.recording.engine).load(job, conditions);
  }

 private:
  Engine& engine(CountingEngine which) const {
    return which == CountingEngine::tally ? *tally_ : *callgrind_;
  }

  std::unique_ptr<Engine> tally_ = tally_engine();
  std::unique_ptr<Engine> callgrind_ = callgrind_engine();
};

}  // namespace

std::unique_ptr<Engine> both_engines() { return std::make_unique<BothEngines>(); }

}  // namespace tallygrind::detail
