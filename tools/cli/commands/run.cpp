#include <tallygrind/programs.hpp>

#include "collector/system/interrupt.hpp"
#include "collector/system/machine.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/printable.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/measuring.hpp"
#include "tools/cli/output.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

Shard parse_shard(const std::string& text) {
  const std::vector<std::string_view> parts = detail::split(text, "/");
  const std::int64_t index = parts.size() == 2 ? detail::parse_integer(parts[0]).value_or(0) : 0;
  const std::int64_t count = parts.size() == 2 ? detail::parse_integer(parts[1]).value_or(0) : 0;
  if (index < 1 || index > count || count > 100'000) {
    throw UsageError(fmt::format("expected I/N with I from 1 to N, as in 2/4, not \"{}\".", text));
  }
  return {static_cast<int>(index), static_cast<int>(count)};
}

class Run : public Subcommand {
 public:
  Help help() const override {
    return {"run", "PROGRAM... [-- ARGS]",
            "Measure suites, Google Benchmark, Catch2, pytest or asv.",
            "tallygrind run ./bench --tag short --mode both --pivot n,variant -o new.json",
            "Each case becomes one benchmark of the result. The programs run in the current "
            "folder, and `ARGS` go to them. A case that crashes or hangs fails alone, and the exit "
            "status is then 1. The others are still saved, also after Ctrl-C."};
  }

  std::vector<OptionGroup> options() override {
    suite_.jobs = detail::usable_cpus();
    return {
        {"Suite",
         {{"--filter", "GLOB", "Only cases that match one of these", into(selection_.filters), true,
           "`sort` also matches `sort/n=16`. It is an error if a filter or a tag matches nothing."},
          {"--exclude", "GLOB", "No cases that match one of these", into(selection_.exclusions),
           true},
          {"--tag", "TAG", "Only cases that have all of these", into(selection_.tags), true},
          {"--list", "", "Print the cases and their tags; measure nothing", setting(list_)},
          {"--python", "PATH", "Python's interpreter or virtual environment", into(python_), false,
           "It needs pytest, but not pytest-benchmark."},
          {"-j,--jobs", "N", "Cases to count at once (default: all CPUs)", into(suite_.jobs)},
          {"--shard", "I/N", "Only the I-th of N shares, from 1",
           [this](const std::string& text) { selection_.shard = parse_shard(text); }, false,
           "That is every N-th selected case, from the I-th. `merge` joins the shards."},
          {"--no-fork", "", "Load the program anew for each case", setting(suite_.fork, false),
           false,
           "Otherwise it is loaded under Valgrind once for each of the `--repeats`, and forked for "
           "each case, so a case's count is the same alone, in any order and at any `-j`. A "
           "program that has threads by then, as it does with a CUDA context, is always loaded "
           "anew."},
          {.names = "--skip-absent",
           .placeholder = "",
           .help = "Leave out what an older commit lacks",
           .take = setting(skips_absent_),
           .unlisted = true}}},
        {"Loop",
         {mode_option(loop_.mode),
          {"-n,--number", "N", "Iterations to count (default: the case's own)", into(suite_.number),
           false,
           "That is 100 in a suite, unless its grid says otherwise, and 10 for Google Benchmark "
           "and Catch2."},
          warm_up_option(suite_.counting),
          collector_option(conditions_)}},
        counting_options(suite_.counting),
        timing_options(loop_, conditions_.gpu),
        condition_options(conditions_, suite_.counting),
        output_.options()};
  }

  std::vector<std::string> operands_from(std::vector<std::string> before,
                                         const std::vector<std::string>& after) override {
    if (before.empty()) return after;  // As in `run -- ./suite`.
    arguments_ = after;
    return before;
  }

  Exit run(const std::vector<std::string>& operands) override {
    require_operands(*this, operands, 1);
    suite_.counts = loop_.mode != Mode::time;
    suite_.times = loop_.mode != Mode::count;
    suite_.timing = loop_.blocked(suite_.counting.repeats);
    std::vector<std::string> inputs = operands;
    inputs.insert(inputs.end(), arguments_.begin(), arguments_.end());
    output_.check_destinations(inputs, suite_.counting.keep_profile);
    detail::catch_interrupts();
    if (list_) {
      list(operands);
      return Exit::fine;
    }
    const Result result = measure(operands);
    output_.deliver(result);
    detail::throw_if_interrupted();
    require_no_failure(result, "case");
    return Exit::fine;
  }

 private:
  void list(const std::vector<std::string>& programs) const {
    std::string text;
    for (const Info& info :
         BenchmarkPrograms(programs, conditions_, arguments_, python_).list(selection_)) {
      text += detail::printable(info.name) +
              (info.tags.empty() ? "" : "\t" + detail::printable(detail::join(info.tags, ","))) +
              "\n";
    }
    print(detail::inert_in_logs(text));
  }

  Result measure(const std::vector<std::string>& programs) {
    Progress progress(!conditions_.on_output);
    conditions_.on_progress = progress.callback();
    return BenchmarkPrograms(programs, conditions_, arguments_, python_, skips_absent_)
        .run(selection_, suite_);
  }

  std::vector<std::string> arguments_;
  std::string python_;
  Selection selection_;
  RunOptions suite_;
  Conditions conditions_;
  LoopOptions loop_;
  bool list_ = false;
  bool skips_absent_ = false;
  Output output_;
};

}  // namespace

std::unique_ptr<Subcommand> run_command() { return std::make_unique<Run>(); }

}  // namespace tallygrind::cli
