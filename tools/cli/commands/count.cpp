#include <tallygrind/timer.hpp>

#include "collector/system/interrupt.hpp"
#include "stats/text/words.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/measuring.hpp"
#include "tools/cli/output.hpp"
#include "tools/cli/snippet_options.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class Count : public Subcommand {
 public:
  /// The unlisted `time` is `count` with its mode fixed.
  explicit Count(bool only_times)
      : only_times_(only_times), loop_{only_times ? Mode::time : Mode::count} {}

  Help help() const override {
    if (only_times_) {
      return {.name = "time",
              .operands = "STMT",
              .summary = "Another name for `tallygrind count --mode time`.",
              .example = "tallygrind count --mode time --file step.cpp --repeats 8",
              .unlisted = true};
    }
    return {"count", "STMT", "Count the instructions of a snippet, or time it.",
            "tallygrind count 'v.push_back(1);' --setup 'std::vector<int> v;' \\\n    "
            "--global-setup '#include <vector>' -n 1000 -o new.json\n"
            "tallygrind count --file step.cpp --mode time --repeats 8",
            "The statement goes into a loop, in which `break` and `continue` end one iteration, "
            "and `return` is an error. A statement that begins with `-` goes last, after `--`."};
  }

  std::vector<OptionGroup> options() override {
    const Option number{
        "-n,--number",
        "N",
        only_times_ ? "Runs per sample (default: chosen)" : "Iterations to count (default 100)",
        into(number_),
        false,
        "With `--mode time`, it is the number of runs in each sample, which is otherwise chosen "
        "for you."};
    const Option mode_both{.names = "--time",
                           .placeholder = "",
                           .help = "",
                           .take = [this](const std::string&) { loop_.mode = Mode::both; },
                           .unlisted = true};
    OptionGroup timing = timing_options(loop_, timer_.gpu);
    timing.options.insert(
        timing.options.begin() + 2,
        {"--adaptive", "", "Sample until IQR is under 10%, or for 10 s", setting(adaptive_), false,
         "It needs `--mode time`, and takes no `-n` or `--samples`."});
    const OptionGroup conditions = condition_options(conditions_, counting_);
    if (only_times_) {
      return {snippet_options(timer_), {"Loop", {number}}, timing, conditions, output_.options()};
    }
    return {snippet_options(timer_),
            {"Loop",
             {mode_option(loop_.mode), number, warm_up_option(counting_),
              collector_option(conditions_), mode_both}},
            counting_options(counting_),
            timing,
            conditions,
            output_.options()};
  }

  Exit run(const std::vector<std::string>& operands) override {
    const bool has_other_source =
        !timer_.file.empty() || !timer_.load.empty() || !timer_.symbol.empty();
    require_operands(*this, operands, has_other_source ? 0 : 1, 1);
    if (!operands.empty()) timer_.stmt = operands[0];
    const std::filesystem::path as_file = timer_.stmt;
    if (std::error_code absent;
        as_file.has_extension() && std::filesystem::is_regular_file(as_file, absent)) {
      throw UsageError(
          fmt::format("{0} is a file. To measure what it holds, use --file {0}.", timer_.stmt));
    }
    require_options_to_fit_mode();
    std::vector<std::string> inputs = detail::split_words(timer_.cxxflags + " " + timer_.ldflags);
    inputs.insert(inputs.end(), {timer_.file, timer_.load});
    output_.check_destinations(inputs, counting_.keep_profile);
    detail::catch_interrupts();
    Result result;
    result.benchmarks.push_back(measure());
    detail::throw_if_interrupted();
    output_.deliver(result);
    return Exit::fine;
  }

 private:
  void require_options_to_fit_mode() const {
    if (adaptive_ && loop_.mode != Mode::time) throw UsageError("--adaptive needs --mode time.");
    if (adaptive_ && (number_ || loop_.samples)) {
      throw UsageError("--adaptive chooses the runs and samples, so it takes no -n or --samples.");
    }
    if (loop_.samples && loop_.mode == Mode::count) {
      throw UsageError("--samples needs --mode time or --mode both.");
    }
    if (loop_.mode == Mode::time &&
        (counting_.cache_sim || counting_.branch_sim || counting_.cycles || counting_.memory ||
         !counting_.keep_profile.empty())) {
      throw UsageError(
          "--mode time counts nothing, so it adds no event and keeps no profile. Use --mode both.");
    }
  }

  Benchmark measure() {
    Progress progress(!conditions_.on_output);
    timer_.collects_garbage = conditions_.collects_garbage;
    std::tie(timer_.threads, timer_.env, timer_.timeout, timer_.valgrind, timer_.on_output) =
        std::tie(conditions_.threads, conditions_.env, conditions_.timeout, conditions_.valgrind,
                 conditions_.on_output);
    timer_.on_progress = progress.callback();
    const Timer timer(timer_);
    counting_.number = number_.value_or(counting_.number);
    BlockedOptions blocked = loop_.blocked(counting_.repeats);
    if (loop_.mode == Mode::count) return Benchmark().add(timer.collect_callgrind(counting_));
    if (loop_.mode == Mode::both) return timer.count_and_time(counting_, blocked);
    blocked.number = number_;
    if (!adaptive_) return Benchmark().add(timer.blocked_autorange(blocked));
    AdaptiveOptions adaptive{.repeats = counting_.repeats};
    adaptive.min_run_time = loop_.min_run_time.value_or(adaptive.min_run_time);
    adaptive.max_run_time = std::max(adaptive.max_run_time, adaptive.min_run_time);
    return Benchmark().add(timer.adaptive_autorange(adaptive));
  }

  bool only_times_;
  LoopOptions loop_;
  std::optional<std::int64_t> number_;
  bool adaptive_ = false;
  TimerOptions timer_;
  CallgrindOptions counting_;
  Conditions conditions_;
  Output output_;
};

}  // namespace

std::unique_ptr<Subcommand> count_command() { return std::make_unique<Count>(false); }
std::unique_ptr<Subcommand> time_command() { return std::make_unique<Count>(true); }

}  // namespace tallygrind::cli
