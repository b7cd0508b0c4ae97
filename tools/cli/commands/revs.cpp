#include "tools/cli/revisions.hpp"

namespace tallygrind::cli {
namespace {

class Revs : public RevisionsCommand {
 public:
  Help help() const override {
    return {"revs", "OLD NEW [-- COMMAND...]",
            "Build, measure and compare two git revisions.\nCOMMAND is a tallygrind command, run "
            "in a temporary worktree of each. Without one, the commands and the limits in "
            "tallygrind.toml are used.",
            "tallygrind revs main HEAD\ntallygrind revs main HEAD --build make --check \\\n    -- "
            "count --load ./libx.so "
            "--symbol hot_path"};
  }

  std::vector<OptionGroup> options() override {
    return {{"Revisions", {build_option(), rounds_option()}},
            comparer_.optional_gate_options(),
            comparer_.view_options(),
            comparer_.output_options()};
  }

  Exit run(const std::vector<std::string>& operands) override {
    const bool is_from_config = take_recipe(operands, 2, comparer_.config_file());
    comparer_.prepare(options_, comparer_.wants_gate(is_from_config), options_.recipe.measure);
    return comparer_.deliver(
        narrated([&] { return compare_revisions(operands[0], operands[1], options_); }));
  }
};

}  // namespace

std::unique_ptr<Subcommand> revs_command() { return std::make_unique<Revs>(); }

}  // namespace tallygrind::cli
