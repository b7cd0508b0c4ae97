#include "collector/callgrind/count.hpp"
#include "collector/callgrind/whole_command.hpp"
#include "collector/system/interrupt.hpp"
#include "harness/snippet/workload.hpp"
#include "harness/workloads/embedded.hpp"
#include "stats/io/files.hpp"
#include "stats/text/words.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/measuring.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class Exec : public Subcommand {
 public:
  Help help() const override {
    return {"exec", "-- COMMAND...", "Count a whole command, with its threads and children.",
            "tallygrind exec --stdin words.txt -o sort.json -- sort -u"};
  }

  std::vector<OptionGroup> options() override {
    return {{"Command",
             {{"--stdin", "FILE", "Standard input (default: empty)", into(command_.input)},
              {"--expect-exit", "STATUS", "The status that means success (default 0)",
               into(command_.expected_status)},
              {"--regions", "", "Count between markers, though not in COMMAND",
               [this](const std::string&) { regions_ = true; }},
              {"--whole", "", "Ignore the markers in COMMAND",
               [this](const std::string&) { regions_ = false; }},
              {"--name", "NAME", "The benchmark's name in the result", into(name_)}}},
            counting_options(counting_),
            condition_options(conditions_),
            output_.options()};
  }

  Exit run(const std::vector<std::string>& operands) override {
    require_operands(*this, operands, 1);
    output_.check_destinations();
    detail::catch_interrupts();
    std::vector<std::string> shown = operands;
    shown[0] = detail::file_name(shown[0]);
    Benchmark benchmark{{.name = name_.empty() ? detail::quote_words(shown) : name_,
                         .named = !name_.empty(),
                         .stmt = detail::quote_words(shown),
                         .threads = conditions_.threads}};
    benchmark.add(count(operands));
    benchmark.info.context["counted"] = command_.regions ? "marked regions" : "the whole command";
    output_.deliver(Result{{std::move(benchmark)}});
    return Exit::fine;
  }

 private:
  CallgrindStats count(const std::vector<std::string>& words) {
    Progress progress(!conditions_.on_output);
    conditions_.on_progress = progress.callback();
    detail::Launch launch = detail::conditions_of(conditions_);
    detail::check_can_count(launch, counting_);
    launch.program = detail::find_program(words[0]);
    if (launch.program.empty()) {
      throw Error(fmt::format(
          "{} was not found, or cannot be run. For a program in this folder, write ./NAME.",
          words[0]));
    }
    launch.arguments.assign(words.begin() + 1, words.end());
    // tallygrind itself has the name too, with this option beside it.
    command_.regions =
        regions_.value_or(detail::file_contains(launch.program, detail::regions_variable) &&
                          !detail::file_contains(launch.program, "--expect-exit"));
    command_.launcher = detail::embedded::launcher_program();
    return detail::count_command(launch, counting_, command_);
  }

  detail::WholeCommand command_;
  std::optional<bool> regions_;
  std::string name_;
  CallgrindOptions counting_;
  TimerOptions conditions_;
  Output output_;
};

}  // namespace

std::unique_ptr<Subcommand> exec_command() { return std::make_unique<Exec>(); }

}  // namespace tallygrind::cli
