#include <mutex>
#include <tallygrind/timer.hpp>

#include "collector/callgrind/count.hpp"
#include "collector/clock/wall_clock.hpp"
#include "harness/snippet/workload.hpp"
#include "stats/text/words.hpp"

namespace tallygrind {

class Timer::State {
 public:
  explicit State(TimerOptions options)
      : options_(std::move(options)), conditions_(detail::conditions_of(options_)) {
    detail::check_source(options_);
  }

  CallgrindStats count(const CallgrindOptions& options) {
    detail::check_can_count(conditions_, options);
    return described(detail::count(workload().launch, options));
  }

  Measurement time(const detail::Sampling& sampling) {
    return described(detail::measure_time(workload().launch, sampling));
  }

 private:
  const detail::Workload& workload() {
    const std::scoped_lock lock(building_);
    if (!workload_) workload_ = detail::prepare_workload(options_, scratch_);
    return *workload_;
  }

  template <typename Figures>
  Figures described(Figures figures) {
    Info info = workload().info;
    info.context.merge(figures.info.context);
    detail::append(info.warnings, figures.info.warnings);
    figures.info = std::move(info);
    return figures;
  }

  TimerOptions options_;
  detail::Launch conditions_;
  detail::Scratch scratch_;
  std::mutex building_;
  std::optional<detail::Workload> workload_;
};

Timer::Timer(TimerOptions options) : state_(std::make_shared<State>(std::move(options))) {}

CallgrindStats Timer::collect_callgrind(const CallgrindOptions& options) const {
  return state_->count(options);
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

}  // namespace tallygrind
