#include <tallygrind/programs.hpp>

#include "collector/system/interrupt.hpp"
#include "collector/system/process.hpp"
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
               into(command_.expect_exit)},
              {"--regions", "", "Count between markers, though not in COMMAND",
               [this](const std::string&) { command_.regions = true; }},
              {"--whole", "", "Ignore the markers in COMMAND",
               [this](const std::string&) { command_.regions = false; }},
              {"--merge-threads", "", "Total each process, not each thread",
               setting(command_.merge_threads)},
              {"--name", "NAME", "The benchmark's name in the result", into(command_.name)}}},
            counting_options(counting_),
            condition_options(conditions_),
            output_.options()};
  }

  Exit run(const std::vector<std::string>& operands) override {
    require_operands(*this, operands, 1);
    std::vector<std::string> inputs = operands;
    inputs.insert(inputs.end(), {command_.input, detail::find_program(operands[0])});
    output_.check_destinations(inputs, counting_.keep_profile);
    detail::catch_interrupts();
    command_.command = operands;
    const Result result = count();
    output_.deliver(result);
    require_no_failure(result, "region");
    return Exit::fine;
  }

 private:
  Result count() {
    Progress progress(!conditions_.on_output);
    conditions_.on_progress = progress.callback();
    return tallygrind::count_command(command_, counting_, conditions_);
  }

  CommandOptions command_;
  CallgrindOptions counting_;
  Conditions conditions_;
  Output output_;
};

}  // namespace

std::unique_ptr<Subcommand> exec_command() { return std::make_unique<Exec>(); }

}  // namespace tallygrind::cli
