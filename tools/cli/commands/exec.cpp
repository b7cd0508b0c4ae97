#include <tallygrind/programs.hpp>

#include "collector/system/interrupt.hpp"
#include "collector/system/process.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/measuring.hpp"
#include "tools/cli/output.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class Exec : public Subcommand {
 public:
  Help help() const override {
    return {"exec", "-- COMMAND...", "Count a whole command, with its threads and children.",
            "tallygrind exec --stdin words.txt -o sort.json -- sort -u",
            "A table gives the total of each thread and child process. The result has one "
            "iteration and no empty loop to subtract; the dynamic loader is noise, as always. No "
            "process outlives `exec`, even if it left its process group or tallygrind is killed.\n"
            "The environment, the stack's position and Python's and Perl's hash seeds are pinned, "
            "but not the heap's layout. Python writes no bytecode, but reads what is there. The "
            "command's arguments, its input and the scheduling of its processes are its own. A "
            "program that is given by a relative path does not see where the current folder is, "
            "unless it asks, as shells and Python do. If two counts differ and their folders' "
            "paths differ in length, a comparison says so.\n"
            "`pthread_getattr_np` is not counted. It parses `/proc/self/maps`, so its cost follows "
            "the paths of the program and of Valgrind, and every Rust program calls it as it "
            "starts. Nor is `__cpu_indicator_init`, with which a C++ program looks at the "
            "processor's features as it starts. The few dozen instructions between entering `fork` "
            "and the system call are counted in both processes. The last few dozen of a thread are "
            "lost if its process later calls `exec`."};
  }

  std::vector<OptionGroup> options() override {
    return {{"Command",
             {{"--stdin", "FILE", "Standard input (default: empty)", into(command_.input)},
              {"--expect-exit", "STATUS", "The status that means success (default 0)",
               into(command_.expect_exit)},
              {"--regions", "", "Count between markers, though not in COMMAND",
               [this](const std::string&) { command_.regions = true; }, false,
               "Markers are used without this if they are in the command's own file. Pass it if "
               "they are in a library or a child."},
              {"--whole", "", "Ignore the markers in COMMAND",
               [this](const std::string&) { command_.regions = false; }, false,
               "The gate refuses to judge a count of regions against one of the whole command."},
              {"--merge-threads", "", "Total each process, not each thread",
               setting(command_.merge_threads), false, "Then no thread's work can be lost."},
              {"--name", "NAME", "The benchmark's name in the result", into(command_.name), false,
               "With named regions, it is a prefix for their names."}}},
            counting_options(counting_),
            condition_options(conditions_, counting_),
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
