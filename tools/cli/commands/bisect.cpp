#include "tools/cli/revisions.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class Bisect : public RevisionsCommand {
 public:
  Help help() const override {
    return {"bisect", "GOOD BAD [-- COMMAND...]",
            "Find the first commit that is over the limit.\nCOMMAND is a tallygrind command, run "
            "in a temporary worktree. Without one, the commands in tallygrind.toml are used.",
            "tallygrind bisect v1.0 HEAD --build make --limit 0 \\\n    -- count --load ./libx.so "
            "--symbol hot_path",
            "The exit status is 0 if it found the commit. It is 1 if BAD is within the limit or "
            "cannot be judged, or if skipped commits hide the answer."};
  }

  std::vector<OptionGroup> options() override {
    const OptionGroup revisions{
        "Revisions",
        {build_option(),
         rounds_option(),
         incremental_option(),
         {"--improvement", "", "Find the first that is better by over the limit",
          setting(options_.seeks_improvement)},
         {"--acceptances", "", "Pass over the rises that commits have accepted",
          setting(options_.honours_acceptances)}}};
    return {revisions, comparer_.gate_options(), comparer_.view_options(),
            comparer_.output_options()};
  }

  Exit run(const std::vector<std::string>& operands) override {
    take_recipe(operands, 2, comparer_.config_file());
    comparer_.prepare(options_, true, options_.recipe.measure);
    comparer_.deliver(narrated([&] { return bisect(operands[0], operands[1], options_); }));
    return Exit::fine;
  }
};

}  // namespace

std::unique_ptr<Subcommand> bisect_command() { return std::make_unique<Bisect>(); }

}  // namespace tallygrind::cli
