#include <mutex>
#include <tallygrind/timer.hpp>

#include "collector/engines/engines.hpp"
#include "collector/runner/runner.hpp"
#include "harness/python/statement.hpp"
#include "harness/snippet/snippet.hpp"
#include "harness/snippet/workload.hpp"

namespace tallygrind {
namespace {

std::unique_ptr<detail::Workload> open_snippet(TimerOptions options,
                                               const detail::Inheritance& inheritance) {
  detail::check_source(options);
  if (detail::language_of(options) == Language::python) {
    return std::make_unique<detail::PythonStatement>(std::move(options), inheritance);
  }
  return detail::open_compiled_snippet(std::move(options));
}

template <typename Figures>
Figures figures_of(Benchmark benchmark, std::optional<Figures> Benchmark::* member) {
  Figures figures = std::move(*(benchmark.*member));
  figures.info = std::move(benchmark.info);
  return figures;
}

}  // namespace

class Timer::State {
 public:
  State(TimerOptions options, const detail::Script& script)
      : runner_(detail::both_engines(),
                {options.threads, options.env, options.timeout, options.valgrind, options.gpu,
                 options.on_progress, options.on_output, options.collects_garbage}),
        workload_(open_snippet(std::move(options), script.inheritance)),
        scripts_runner_(script.runner) {}

  /// Threads may call this at once, since no loaded parent is ever left in `runner_`.
  Benchmark measure(detail::Request request) {
    runner_.check(request);
    detail::Case chosen = built();
    if (request.counting) chosen.number = request.counting->number;
    const auto measure_with = [&](detail::Runner& runner) {
      return std::move(runner.measure_case(chosen, request).benchmarks.at(0));
    };
    if (!workload_->can_serve()) return measure_with(runner_);
    if (scripts_runner_ != nullptr) return measure_with(*scripts_runner_);
    // Only the pass that finds Python functions could share a loaded parent with the count.
    request.may_fork = request.counting && request.counting->python_frames;
    detail::Runner own(detail::both_engines(), runner_.conditions());
    return measure_with(own);
  }

  Measurement time(const detail::Sampling& sampling) {
    return figures_of(measure({.timing = sampling}), &Benchmark::time);
  }

 private:
  detail::Case built() {
    const std::scoped_lock lock(building_);
    if (!case_) case_ = workload_->list(runner_.conditions()).at(0);
    return *case_;
  }

  detail::Runner runner_;
  std::unique_ptr<detail::Workload> workload_;
  detail::Runner* scripts_runner_;
  std::mutex building_;
  std::optional<detail::Case> case_;
};

Timer::Timer(TimerOptions options) : Timer(std::move(options), {}) {}

Timer::Timer(TimerOptions options, const detail::Script& script)
    : state_(std::make_shared<State>(std::move(options), script)) {}

CallgrindStats Timer::collect_callgrind(const CallgrindOptions& options) const {
  return figures_of(state_->measure({options}), &Benchmark::counts);
}

Measurement Timer::timeit(std::int64_t number) const {
  return state_->time(detail::Sampling::once(number));
}

Measurement Timer::blocked_autorange(const BlockedOptions& options) const {
  return state_->time(detail::Sampling::blocked(options));
}

Measurement Timer::adaptive_autorange(const AdaptiveOptions& options) const {
  return state_->time(detail::Sampling::adaptive(options));
}

Benchmark Timer::count_and_time(const CallgrindOptions& counting,
                                const BlockedOptions& timing) const {
  return state_->measure({counting, detail::Sampling::blocked(timing)});
}

}  // namespace tallygrind
