#include "collector/runner/runner.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <future>
#include <mutex>
#include <set>

#include "collector/child/failure.hpp"
#include "collector/processors/processor.hpp"
#include "collector/runner/conclusion.hpp"
#include "collector/runner/provenance.hpp"
#include "collector/system/interrupt.hpp"
#include "collector/system/range.hpp"
#include "stats/io/files.hpp"
#include "stats/text/numbers.hpp"

namespace tallygrind::detail {
namespace {

/// Watching allocations and tracing frames cost instructions, and so each has a run of its own.
enum class Pass : char { counting, tracing_frames, watching_memory };

bool traces_frames(const Case& chosen, const CallgrindOptions& options) {
  return chosen.workload->has_python_frames() && options.python_frames &&
         options.reader == Reader::native && !Processor::native().takes_branches_for_calls;
}

Job job_for(const Case& chosen, const CallgrindOptions* counting, Pass pass = Pass::counting) {
  Job job{.threads = chosen.info.threads,
          .plan = {.case_index = chosen.index, .mode = protocol::Mode::time}};
  if (counting != nullptr) {
    job.plan.mode = protocol::Mode::count;
    job.plan.number = static_cast<std::uint64_t>(chosen.number);
    job.plan.warm_up = static_cast<std::uint64_t>(
        counting->warm_up.value_or(std::min<std::int64_t>(chosen.number, 10)));
    job.plan.simulates = counting->cache_sim || counting->branch_sim || counting->cycles;
    job.plan.watches_memory = pass == Pass::watching_memory;
    if (traces_frames(chosen, *counting)) {
      job.frames = pass == Pass::tracing_frames ? Frames::traced : Frames::hidden;
    }
  }
  chosen.workload->prepare(chosen, job);
  return job;
}

/// Valgrind opens a log for each process that forks off, whether or not that then runs a program.
std::size_t count_children(const Scratch& scratch, const ChildStatus& status) {
  const auto logs =
      std::ranges::count_if(std::filesystem::directory_iterator(scratch.path()),
                            [](const auto& entry) { return entry.path().stem() == "log"; });
  const auto ours = 1 + std::ssize(status.all(protocol::own_child_key));
  return static_cast<std::size_t>(std::max<std::ptrdiff_t>(logs - ours, 0));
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
  };

  Run(Runner& runner, const std::vector<Case>& cases, const Request& request)
      : runner_(runner), request_(request) {
    runner.check(request);
    attempts_.reserve(cases.size());
    for (const Case& chosen : cases) {
      attempts_.push_back({chosen, {Benchmark{chosen.info}}});
      if (chosen.failure) try_step(attempts_.back(), [&] { throw Error(*chosen.failure); });
    }
  }

  void run() {
    if (request_.counting) count_all();
    if (request_.timing) time_all();
  }

  std::vector<Attempt> finish() && {
    for (Attempt& attempt : attempts_) {
      for (Benchmark& benchmark : attempt.benchmarks) {
        benchmark.info.context.insert(context_.begin(), context_.end());
        name_compiler(benchmark.info);
      }
    }
    return std::move(attempts_);
  }

 private:
  using Group = std::vector<Attempt*>;
  /// Runs one step of a case, and records in the case why it did not work.
  static void try_step(Attempt& attempt, const std::function<void()>& step) {
    const auto drop_figures = [&](Status status, const char* reason) {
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

  void start_steps(std::string_view name, int repeats) {
    step_name_ = name;
    steps_done_ = 0;
    steps_ = attempts_.size() * static_cast<std::size_t>(repeats);
    runner_.report_progress(name);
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

  void count_all() {
    // Libraries read their thread count while they load, so each count needs a load of its own.
    std::map<std::tuple<const Workload*, int, int>, Group> groups;
    for (Attempt& attempt : attempts_) {
      const Case& chosen = attempt.chosen;
      if (!attempt.failure) {
        groups[{chosen.workload, chosen.load, chosen.info.threads}].push_back(&attempt);
      }
    }
    const CallgrindOptions& options = *request_.counting;
    start_steps("counting under Callgrind", options.repeats + (options.memory ? 1 : 0));
    for (const Attempt& attempt : attempts_) {
      steps_ += traces_frames(attempt.chosen, options) ? 1U : 0U;
    }
    for (auto& [key, group] : groups) {
      for (int repeat = 0; repeat < options.repeats && !group.empty(); ++repeat) {
        // Repeats from one parent would agree on all that start-up decided, such as a random seed.
        if (repeat != 0) drop_parent();
        count_once(group, options, Pass::counting);
        std::erase_if(group, [](const Attempt* attempt) { return attempt->failure != nullptr; });
      }
      if (!group.empty() && traces_frames(group[0]->chosen, options)) trace_frames(group, options);
      if (options.memory && !group.empty()) {
        count_once(group, {.warm_up = options.warm_up, .python_frames = false},
                   Pass::watching_memory);
      }
    }
  }

  /// A count stands even if this pass fails, and so it works on attempts of its own.
  void trace_frames(const Group& group, const CallgrindOptions& options) {
    std::deque<Attempt> traced;
    Group second;
    for (const Attempt* attempt : group) {
      second.push_back(&traced.emplace_back(Attempt{attempt->chosen, {Benchmark()}}));
    }
    count_once(second, options, Pass::tracing_frames);
    for (std::size_t i = 0; i < group.size(); ++i) {
      add_python_frames(group[i]->benchmarks.at(0), std::move(traced[i].benchmarks[0]));
    }
  }

  void count_once(const Group& group, const CallgrindOptions& options, Pass pass) {
    std::vector<Job> jobs;
    std::vector<bool> has_ended(group.size());
    const OnEnded on_ended = [&](std::size_t index, const Ended& ended) {
      Attempt& attempt = *group[index];
      has_ended[index] = true;
      try_step(attempt, [&] {
        std::vector<Repeat> repeats = attempt.chosen.workload->interpret_all(ended);
        if (pass == Pass::watching_memory) {
          add_memory(attempt.benchmarks, attempt.chosen.info, std::move(repeats));
          return;
        }
        if (pass == Pass::tracing_frames) {
          attempt.benchmarks[0].add(std::move(repeats.at(0).stats));
          return;
        }
        std::ranges::move(repeats, std::back_inserter(attempt.repeats));
        if (++attempt.runs_counted < options.repeats) return;
        attempt.benchmarks =
            conclude(attempt.chosen.info, std::exchange(attempt.repeats, {}), options);
      });
      finish_step();
    };
    try {
      for (const Attempt* attempt : group) {
        jobs.push_back(job_for(attempt->chosen, &options, pass));
        runner_.copies_.substitute(jobs.back(), runner_.conditions_);
      }
      if (LoadedParent* const parent = parent_for(*group[0]->chosen.workload, jobs[0], options)) {
        parent->count(jobs, options, request_.jobs, [&](std::size_t index, const Ended& ended) {
          // A forked case's output is kept in a file until it ends.
          if (const auto& show = runner_.conditions_.on_output) {
            try_step(*group[index], [&] { show(ended.outcome.log); });
          }
          on_ended(index, ended);
        });
      } else {
        count_in_new_processes(group, jobs, options, on_ended);
      }
    } catch (...) {
      drop_parent();
      for (std::size_t i = 0; i < group.size(); ++i) {
        if (!has_ended[i]) try_step(*group[i], [] { throw; });
      }
    }
  }

  void drop_parent() {
    if (parent_ != nullptr) runner_.parents_.drop(std::exchange(parent_, nullptr));
  }

  /// Null if each case needs a process of its own.
  LoadedParent* parent_for(const Workload& workload, const Job& job,
                           const CallgrindOptions& options) {
    parent_ = nullptr;
    if (!request_.may_fork || !workload.can_serve() || unforkable_.contains(&workload)) {
      return nullptr;
    }
    parent_ = &runner_.parents_.load(job, runner_.conditions_, options);
    if (!parent_->can_fork()) {
      unforkable_.insert(&workload);
      drop_parent();
    }
    return parent_;
  }

  void count_in_new_processes(const Group& group, const std::vector<Job>& jobs,
                              const CallgrindOptions& options, const OnEnded& on_ended) const {
    Binaries binaries;
    const Valgrind valgrind(runner_.conditions_.valgrind);
    std::atomic<std::size_t> next = 0;
    std::mutex reporting;
    const auto count = [&](std::size_t index) {
      Child child(jobs[index], runner_.conditions_, valgrind, options);
      const Outcome outcome = child.process().wait();
      const std::scoped_lock lock(reporting);
      on_ended(index,
               {jobs[index], valgrind, options, binaries, child.scratch(), child.process().id(),
                outcome, child.status(), count_children(child.scratch(), child.status())});
    };
    const auto work = [&] {
      for (std::size_t i = 0; (i = next++) < jobs.size();) try_step(*group[i], [&] { count(i); });
    };
    std::vector<std::future<void>> others;
    while (std::ssize(others) + 1 < std::min<std::ptrdiff_t>(request_.jobs, std::ssize(jobs))) {
      others.push_back(std::async(std::launch::async, work));
    }
    work();
    for (std::future<void>& other : others) other.get();
  }

  void time_all() {
    const Sampling& sampling = *request_.timing;
    start_steps("timing", sampling.repeats);
    for (Attempt& attempt : attempts_) {
      try_step(attempt, [&] {
        const Case& chosen = attempt.chosen;
        const std::unique_ptr<Clock> clock =
            chosen.workload->clock(chosen, job_for(chosen, nullptr), runner_.conditions_, sampling);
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
  LoadedParent* parent_ = nullptr;
  std::set<const Workload*> unforkable_;
  std::string_view step_name_;
  std::size_t steps_ = 0;
  std::size_t steps_done_ = 0;
  std::chrono::steady_clock::time_point first_step_done_;
};

Runner::Runner(Conditions conditions, std::size_t most_parents)
    : conditions_(std::move(conditions)), parents_(most_parents) {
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
  if (options.reader == Reader::annotate && (options.cycles || options.memory)) {
    throw UsageError("cycles and memory need each instruction, which only the native reader has.",
                     {"reader"});
  }
  const Valgrind valgrind(conditions_.valgrind);
  if (options.reader == Reader::annotate) valgrind.annotate_script();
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
