#include "collector/runner/runner.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <set>
#include <utility>

#include "collector/binaries/binaries.hpp"
#include "collector/child/failure.hpp"
#include "collector/runner/conclusion.hpp"
#include "collector/runner/provenance.hpp"
#include "collector/system/interrupt.hpp"
#include "collector/system/range.hpp"
#include "stats/counts/cycles.hpp"
#include "stats/counts/noise.hpp"
#include "stats/io/files.hpp"
#include "stats/result/conditions.hpp"
#include "stats/text/numbers.hpp"

namespace tallygrind::detail {
namespace {

Job job_for(const Case& chosen, protocol::Plan plan) {
  plan.case_index = chosen.index;
  Job job{.threads = chosen.info.threads, .plan = plan};
  chosen.workload->prepare(chosen, job);
  return job;
}

Job counting_job(const Case& chosen, const CallgrindOptions& options) {
  const std::int64_t warm_up = options.warm_up.value_or(std::min<std::int64_t>(chosen.number, 10));
  Job job =
      job_for(chosen, {.number = static_cast<std::uint64_t>(chosen.number),
                       .warm_up = static_cast<std::uint64_t>(warm_up),
                       .mode = protocol::Mode::count,
                       .simulates = options.cache_sim || options.branch_sim || options.cycles});
  job.recording.engine = options.engine.value();
  job.recording.memory = options.memory && options.engine == CountingEngine::tally;
  job.recording.caches = options.cache_sim || options.cycles;
  job.recording.branches = options.branch_sim || options.cycles;
  job.recording.cycles = options.cycles && options.engine == CountingEngine::tally;
  job.recording.reader = options.reader;
  job.reading = {.noise = options.noise, .keeps_raw_profile = !options.keep_profile.empty()};
  return job;
}

void warn_if_noisy(Measurement& time) {
  if (!time.is_noisy()) return;
  time.info.warn(
      WarningCode::noisy_time,
      fmt::format(
          "The interquartile range is {} of the median, over 10%: the machine or the statement "
          "fluctuates. Raise --min-run-time, quiet the machine, or count instructions.",
          share(time.iqr_ns() / time.median_ns())));
}

}  // namespace

/// One request, as it goes on.
class Runner::Run {
 public:
  struct Attempt {
    const Case& chosen;
    /// One, unless counting finds more.
    std::vector<Benchmark> benchmarks;
    std::vector<Repeat> repeats{};
    int runs_counted = 0;
    std::exception_ptr failure{};
    enum class Load : char { plain, wants_more, has_more };
    Load load = Load::plain;
  };

  Run(Runner& runner, const std::vector<Case>& cases, const Request& request)
      : runner_(runner), request_(request) {
    runner.check(request);
    attempts_.reserve(cases.size());
    for (const Case& chosen : cases) {
      attempts_.push_back({chosen, {Benchmark{chosen.info}}});
      if (chosen.failure) try_step(attempts_.back(), [&] { throw Error(*chosen.failure); });
      if (chosen.skip) try_step(attempts_.back(), [&] { throw Skipped(*chosen.skip); });
    }
  }

  void run() {
    if (request_.counting) {
      count_all(runner_.engine_->settle(runner_.conditions_, *request_.counting));
    }
    if (request_.timing) time_all(*request_.timing);
  }

  std::vector<Attempt> finish() && {
    for (Attempt& attempt : attempts_) {
      for (Benchmark& benchmark : attempt.benchmarks) {
        benchmark.info.context.insert(context_.begin(), context_.end());
        name_compiler(benchmark.info);
        if (benchmark.counts && std::ranges::count(benchmark.counts->noise, judged_lookups) != 0) {
          benchmark.info.context[method_key] = "3";
        }
      }
    }
    return std::move(attempts_);
  }

 private:
  using Group = std::vector<Attempt*>;
  /// As `ExtraPass::forgive`. The count itself has none.
  using Forgive = std::function<bool(std::vector<Benchmark>&, const std::string&)>;
  /// One run of each case of a group.
  struct Round {
    std::function<void(Job&)> prepare;
    std::function<void(Attempt&, std::vector<Repeat>, const Ended&)> take;
    Forgive forgive{};
  };

  /// Runs one step of a case, and records in the case why it did not work.
  static void try_step(Attempt& attempt, const std::function<void()>& step,
                       const Forgive& forgive = {}) {
    const auto drop_figures = [&](Status status, const char* reason) {
      if (forgive && forgive(attempt.benchmarks, reason)) return;
      for (Benchmark& benchmark : attempt.benchmarks) benchmark = {benchmark.info, status, reason};
      attempt.failure = std::current_exception();
    };
    try {
      if (!attempt.failure) step();
    } catch (const Interrupted&) {
      throw;
    } catch (const Skipped& skip) {
      drop_figures(Status::skipped, skip.what());
    } catch (const std::exception& error) {
      drop_figures(Status::failed, error.what());
    }
  }

  void start_steps(std::string name, std::size_t steps) {
    step_name_ = std::move(name);
    steps_done_ = 0;
    steps_ = steps;
    runner_.report_progress(step_name_);
  }

  void finish_step() {
    // From the first step's end, so that loading does not count as a case.
    const auto now = std::chrono::steady_clock::now();
    if (++steps_done_ == 1) first_step_done_ = now;
    if (steps_done_ >= steps_) return;
    std::string text = fmt::format("{}: {} of {} done", step_name_, steps_done_, steps_);
    if (steps_done_ > 2) {
      const double each = std::chrono::duration<double>(now - first_step_done_).count() /
                          static_cast<double>(steps_done_ - 1);
      text +=
          fmt::format(", about {:.0f} s left", each * static_cast<double>(steps_ - steps_done_));
    }
    runner_.report_progress(text);
  }

  Passes passes_of(const Workload& workload, const CallgrindOptions& options) const {
    Passes passes = workload.passes(*runner_.engine_, options);
    std::ranges::move(runner_.engine_->passes(options), std::back_inserter(passes));
    return passes;
  }

  void count_all(const CallgrindOptions& options) {
    // Libraries read their thread count while they load, so each count needs a load of its own.
    std::map<std::tuple<const Workload*, int, int>, Group> groups;
    std::size_t steps = 0;
    for (Attempt& attempt : attempts_) {
      const Case& chosen = attempt.chosen;
      if (attempt.failure) continue;
      groups[{chosen.workload, chosen.load, chosen.info.threads}].push_back(&attempt);
      steps +=
          static_cast<std::size_t>(options.repeats) + passes_of(*chosen.workload, options).size();
    }
    start_steps(options.engine == CountingEngine::tally ? "counting" : "counting under Callgrind",
                steps);
    for (auto& [key, group] : groups) {
      Group later = group;
      count_group(group, options);
      std::erase_if(
          later, [](const Attempt* attempt) { return attempt->load != Attempt::Load::wants_more; });
      for (Attempt* const attempt : later) attempt->load = Attempt::Load::has_more;
      steps_ += later.size();
      if (!later.empty()) count_group(later, options);
    }
  }

  void count_group(Group& group, const CallgrindOptions& options) {
    const Passes passes = passes_of(*group[0]->chosen.workload, options);
    const auto prepare = [&](Job& job) {
      for (const auto& pass : passes) pass->prepare_count(job);
    };
    const auto take = [&](Attempt& attempt, std::vector<Repeat> repeats, const Ended& /*ended*/) {
      std::ranges::move(repeats, std::back_inserter(attempt.repeats));
      if (++attempt.runs_counted < options.repeats) return;
      const bool keeps = depends_on_chance(attempt.repeats);
      attempt.benchmarks = conclude(attempt.chosen.info,
                                    keeps ? attempt.repeats : std::exchange(attempt.repeats, {}),
                                    attempt.runs_counted, options);
    };
    for (int repeat = 0; repeat < options.repeats && !group.empty(); ++repeat) {
      // Repeats from one parent would agree on all that start-up decided, such as a random seed.
      if (repeat != 0) drop_parent();
      count_once(group, options, {prepare, take});
    }
    if (options.repeats == 1 && options.may_run_again) {
      count_again(group, options, {prepare, take, forgive_recount});
    }
    for (const auto& pass : passes) {
      if (group.empty()) return;
      const auto add = [&](Attempt& attempt, std::vector<Repeat> repeats, const Ended& ended) {
        pass->add(attempt.benchmarks, attempt.chosen.info, std::move(repeats), ended);
      };
      count_once(
          group, options,
          {[&](Job& job) { pass->prepare(job); }, add, std::bind_front(&ExtraPass::forgive, pass)});
    }
  }

  /// Once where the count may depend on chance, and once more where it does, to learn how much.
  void count_again(const Group& group, const CallgrindOptions& options, const Round& round) {
    const auto is_unstable = [](const Benchmark& one) {
      return one.counts && !one.counts->stable();
    };
    for (const int runs : {1, 2}) {
      Group doubtful;
      std::ranges::copy_if(group, std::back_inserter(doubtful), [&](const Attempt* attempt) {
        return attempt->runs_counted == runs && !attempt->repeats.empty() &&
               (runs == 1 || std::ranges::any_of(attempt->benchmarks, is_unstable));
      });
      if (doubtful.empty()) return;
      steps_ += doubtful.size();
      count_once(doubtful, options, round);
    }
  }

  /// Takes the cases that fail, or want another load, out of the group.
  void count_once(Group& group, const CallgrindOptions& options, const Round& round) {
    // Only a case that has a job is waited for.
    Group waiting;
    std::vector<Job> jobs;
    for (Attempt* attempt : group) {
      const auto prepare = [&] {
        Job job = counting_job(attempt->chosen, options);
        if (attempt->load == Attempt::Load::has_more) {
          job.hooks.emplace_back(protocol::load_more_key, "yes");
        }
        round.prepare(job);
        runner_.engine_->adapt(job, runner_.conditions_);
        jobs.push_back(std::move(job));
        waiting.push_back(attempt);
      };
      try_step(*attempt, prepare, round.forgive);
    }
    const auto end = [&](std::size_t index, const std::function<void()>& step) {
      if (Attempt* const attempt = std::exchange(waiting[index], nullptr)) {
        try_step(*attempt, step, round.forgive);
        finish_step();
      }
    };
    const OnEnded on_ended = [&](std::size_t index, const Ended& ended) {
      Attempt& attempt = *waiting[index];
      end(index, [&] {
        if (attempt.runs_counted == 0 && !ended.status.all(protocol::load_more_key).empty()) {
          attempt.load = Attempt::Load::wants_more;
          return;
        }
        // A forked case's output is kept in a file until it ends.
        const auto& show = runner_.conditions_.on_output;
        if (show && parent_ != nullptr) show(ended.outcome.log);
        std::vector<Repeat> repeats = attempt.chosen.workload->interpret_all(ended);
        for (Repeat& repeat : repeats) {
          keep_peak_whole(repeat.stats);
          keep_cycles_positive(repeat.stats);
        }
        round.take(attempt, std::move(repeats), ended);
      });
    };
    const auto on_thrown = [&](std::size_t index) { end(index, [] { throw; }); };
    try {
      if (!jobs.empty() && load_parent(*group[0]->chosen.workload, jobs[0])) {
        parent_->count(jobs, request_.jobs, on_ended);
      } else {
        count_in_new_processes(jobs, on_ended, on_thrown);
      }
    } catch (const Interrupted&) {
      drop_parent();
      throw;
    } catch (...) {
      drop_parent();
      for (std::size_t i = 0; i < jobs.size(); ++i) on_thrown(i);
    }
    std::erase_if(group, [](const Attempt* attempt) {
      return attempt->failure != nullptr || attempt->load == Attempt::Load::wants_more;
    });
  }

  void drop_parent() {
    if (parent_ != nullptr) runner_.parents_.drop(std::exchange(parent_, nullptr));
  }

  /// False if each case needs a process of its own.
  bool load_parent(const Workload& workload, const Job& job) {
    parent_ = nullptr;
    if (!request_.may_fork || !workload.can_serve() || unforkable_.contains(&workload)) {
      return false;
    }
    parent_ = &runner_.parents_.load(*runner_.engine_, job, runner_.conditions_);
    if (!parent_->can_fork()) {
      unforkable_.insert(&workload);
      drop_parent();
    }
    return parent_ != nullptr;
  }

  /// `on_thrown` is called while a job's exception is being handled.
  void count_in_new_processes(const std::vector<Job>& jobs, const OnEnded& on_ended,
                              const std::function<void(std::size_t)>& on_thrown) const {
    Binaries binaries;
    std::atomic<std::size_t> next = 0;
    std::mutex reporting;
    const auto count = [&](std::size_t index) {
      try {
        runner_.engine_->run(jobs[index], runner_.conditions_, binaries, [&](const Ended& ended) {
          const std::scoped_lock lock(reporting);
          on_ended(index, ended);
        });
      } catch (const Interrupted&) {
        throw;
      } catch (...) {
        const std::scoped_lock lock(reporting);
        on_thrown(index);
      }
    };
    const auto work = [&] {
      for (std::size_t i = 0; (i = next++) < jobs.size();) count(i);
    };
    std::vector<std::future<void>> others;
    while (std::ssize(others) + 1 < std::min<std::ptrdiff_t>(request_.jobs, std::ssize(jobs))) {
      others.push_back(std::async(std::launch::async, work));
    }
    work();
    for (std::future<void>& other : others) other.get();
  }

  void time_all(const Sampling& sampling) {
    start_steps("timing", attempts_.size() * static_cast<std::size_t>(sampling.repeats));
    for (Attempt& attempt : attempts_) {
      try_step(attempt, [&] {
        const Case& chosen = attempt.chosen;
        const std::unique_ptr<Clock> clock = chosen.workload->clock(
            chosen, job_for(chosen, {.mode = protocol::Mode::time}), runner_.conditions_, sampling);
        Measurement time;
        for (; std::ssize(time.processes) < sampling.repeats; finish_step()) {
          clock->add_process(time);
        }
        clock->describe(time);
        warn_if_noisy(time);
        attempt.benchmarks.at(0).add(std::move(time));
      });
    }
  }

  Runner& runner_;
  const Request& request_;
  Context context_ = shared_context(runner_.conditions_, request_);
  std::vector<Attempt> attempts_;
  LoadedProgram* parent_ = nullptr;
  std::set<const Workload*> unforkable_;
  std::string step_name_;
  std::size_t steps_ = 0;
  std::size_t steps_done_ = 0;
  std::chrono::steady_clock::time_point first_step_done_;
};

Runner::Runner(std::unique_ptr<Engine> engine, Conditions conditions, std::size_t most_parents)
    : engine_(std::move(engine)), conditions_(std::move(conditions)), parents_(most_parents) {
  require_range("the number of threads", conditions_.threads, 1, 4096);
  require_range("the timeout", conditions_.timeout, 0, 1e9);
  for (const auto& [name, value] : conditions_.env) {
    if (name.empty() || name.find('=') != std::string::npos ||
        (name + value).find('\0') != std::string::npos) {
      throw UsageError(fmt::format("\"{}={}\" is not a valid environment variable.", name, value));
    }
  }
}

void Runner::report_progress(std::string_view step) const {
  if (conditions_.on_progress) conditions_.on_progress(step);
}

void Runner::check(const Request& request) const {
  require_range("the number of jobs", request.jobs, 1, 4096);
  if (!request.counting) return;
  const CallgrindOptions& options = *request.counting;
  require_range("the number of iterations", static_cast<double>(options.number), 1, 1e15);
  require_range("the number of warm-up iterations",
                static_cast<double>(options.warm_up.value_or(0)), 0, 1e15);
  require_range("the number of repeats", options.repeats, 1, 10'000);
  engine_->settle(conditions_, options);
  if (!options.keep_profile.empty()) require_writable(options.keep_profile);
}

Result Runner::measure(const std::vector<Case>& cases, const Request& request) {
  Run run(*this, cases, request);
  Result result;
  try {
    run.run();
  } catch (const Interrupted&) {
    result.warn(WarningCode::interrupted, "The run was interrupted, so this result is incomplete.");
  }
  for (Run::Attempt& attempt : std::move(run).finish()) {
    std::ranges::move(attempt.benchmarks, std::back_inserter(result.benchmarks));
  }
  for (Benchmark& benchmark : result.benchmarks) {
    if (benchmark.status == Status::ok && !benchmark.counts && !benchmark.time) {
      benchmark.status = Status::failed;
      benchmark.reason = "the run was interrupted before this case was measured";
    }
  }
  return result;
}

Result Runner::measure_case(const Case& chosen, const Request& request) {
  const std::vector cases{chosen};
  Run run(*this, cases, request);
  run.run();
  Run::Attempt attempt = std::move(std::move(run).finish().at(0));
  if (attempt.failure) std::rethrow_exception(attempt.failure);
  return {std::move(attempt.benchmarks)};
}

}  // namespace tallygrind::detail
