#include "stats/report/annotation.hpp"
#include "stats/result/names.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/comparing.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class Annotate : public Subcommand {
 public:
  Help help() const override {
    return {"annotate", "[OLD] NEW",
            "Print source with its costs, or with their change.\nIt reads all that show reads.",
            "tallygrind annotate old.json new.json --function split",
            "\"Self\" is the cost of a line's own instructions, and \"With calls\" adds all that "
            "it calls, inlined or not. \"Change\" is that of the latter.\nSystem functions are "
            "printed only if you name them, or if none of yours has source. `--asm` prints machine "
            "instructions, which a count with `--cycles` keeps for each function that takes at "
            "least 0.5% of its cycles.\n"
            "With `--event Cycles`, each line that takes over 1% of them says what it mostly waits "
            "on."};
  }

  std::vector<OptionGroup> options() override {
    return {{"View",
             {{"--benchmark", "GLOB", "Only these benchmarks", into(benchmark_)},
              {"--function", "GLOB", "These functions", into(options_.functions), true},
              {"--top", "N", "Or this many, for each benchmark (default 5)", into(options_.top)},
              {"--event", "NAME", "Show this event, such as Cycles", into(event_)},
              {"--asm", "", "Instructions, for a count with --cycles",
               setting(options_.shows_instructions)}}}};
  }

  Exit run(const std::vector<std::string>& operands) override {
    require_operands(*this, operands, 1, 2);
    if (operands.size() == 1) {
      const Result result = load(operands[0]);
      annotate(detail::subjects_of(result, {.event = event_}));
    } else {
      const Compared both = load_both(operands[0], operands[1]);
      const Comparison comparison = diff(both.before, both.after, {.event = event_});
      annotate(detail::subjects_of(comparison, both.before, both.after));
    }
    return Exit::fine;
  }

 private:
  void annotate(std::vector<detail::Subject> subjects) const {
    detail::keep_covered(
        subjects, {benchmark_}, [](const detail::Subject& one) { return one.pair.name(); },
        "benchmark");
    print(detail::annotation(subjects, options_));
  }

  std::string benchmark_ = "*";
  std::string event_;
  detail::AnnotationOptions options_;
};

}  // namespace

std::unique_ptr<Subcommand> annotate_command() { return std::make_unique<Annotate>(); }

}  // namespace tallygrind::cli
