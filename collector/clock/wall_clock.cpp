#include "collector/clock/wall_clock.hpp"

#include <sys/socket.h>

#include <array>
#include <tallygrind/error.hpp>

#include "collector/child/failure.hpp"
#include "stats/counts/advice.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// A child that times one block at each request. It holds the clock, so asking costs it nothing.
class TimedChild {
 public:
  TimedChild(const Launch& launch, const Order& order)
      : launch_(launch),
        channel_(make_channel()),
        job_(launch, {.channel = channel_[1].get(), .mode = protocol::Mode::time}, order),
        process_(job_.command()) {
    channel_[1] = Descriptor();
  }

  protocol::Block run_block(std::int64_t size) {
    send(size);
    protocol::Block block;
    if (!process_.wait_until_readable(channel_[0].get()) ||
        ::recv(channel_[0].get(), &block, sizeof block, 0) != sizeof block) {
      finish();
      throw Error("the program ended before it was timed.");
    }
    return block;
  }

  double fastest_of(int blocks, std::int64_t size) {
    std::int64_t fastest = INT64_MAX;
    for (int i = 0; i < blocks; ++i) fastest = std::min(fastest, run_block(size).measured_ns);
    return static_cast<double>(fastest);
  }

  void end_loop() const { send(0); }

  ChildStatus finish() {
    const Outcome outcome = process_.wait();
    require_finished(launch_, outcome, job_.status(), "");
    return job_.status();
  }

 private:
  void send(std::int64_t size) const {
    ::send(channel_[0].get(), &size, sizeof size, MSG_NOSIGNAL);
  }

  const Launch& launch_;
  std::array<Descriptor, 2> channel_;
  Job job_;
  Process process_;
};

void add_warnings(Measurement& time, double clock_cost_ns, double empty_loop_ns) {
  std::vector<std::string>& warnings = time.info.warnings;
  if (clock_cost_ns > 0.01 * time.median_ns() * static_cast<double>(time.number_per_run())) {
    warnings.emplace_back(
        "Reading the clock is over 1% of each sample. Raise the number of runs, or leave it to be "
        "chosen.");
  }
  // The same empty loop can run at half the speed in another place in memory.
  if (time.min_ns() < 2.2 * empty_loop_ns) {
    warnings.push_back(
        fmt::format("The statement takes about as long as an empty loop ({}), so it may have been "
                    "optimised away. {}",
                    duration(empty_loop_ns, 2), keep_advice));
  }
  warn_if_noisy(time);
}

}  // namespace

void warn_if_noisy(Measurement& time) {
  if (time.is_noisy()) {
    time.info.warnings.push_back(fmt::format(
        "The interquartile range is {} of the median, over 10%: the machine or the statement "
        "fluctuates. Raise --min-run-time, quiet the machine, or count instructions.",
        share(time.iqr_ns() / time.median_ns())));
  }
}

Measurement measure_time(const Launch& launch, const Sampling& sampling, const Order& order) {
  constexpr std::int64_t empty_runs = 20'000;
  Measurement time;
  double clock_cost_ns = 0;
  double empty_loop_ns = 0;
  for (int repeat = 0; repeat < sampling.repeats; ++repeat) {
    launch.report_progress("timing", repeat, sampling.repeats);
    TimedChild child(launch, order);
    clock_cost_ns = std::max(child.fastest_of(10, 1), 10.0);
    empty_loop_ns = child.fastest_of(5, empty_runs) / empty_runs;
    child.end_loop();
    time.processes.push_back(take_samples([&](std::int64_t size) { return child.run_block(size); },
                                          clock_cost_ns, sampling));
    child.end_loop();
    time.info = child.finish().info();
  }
  add_warnings(time, clock_cost_ns, empty_loop_ns);
  return time;
}

}  // namespace tallygrind::detail
