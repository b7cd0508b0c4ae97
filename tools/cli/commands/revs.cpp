#include "tools/cli/revisions.hpp"

namespace tallygrind::cli {
namespace {

class Revs : public RevisionsCommand {
 public:
  Help help() const override {
    return {"revs", "OLD [NEW] [-- COMMAND...]",
            "Build, measure and compare two git revisions.\nWithout NEW, that side is your working "
            "tree as it is. COMMAND is a tallygrind command, run in a temporary worktree of each. "
            "Without one, the commands and the limits in tallygrind.toml are used.",
            "tallygrind revs main\ntallygrind revs main HEAD --build make --check \\\n    -- "
            "count --load ./libx.so --symbol hot_path"};
  }

  std::vector<OptionGroup> options() override {
    return {{"Revisions", {build_option(), rounds_option()}},
            comparer_.optional_gate_options(),
            comparer_.view_options(),
            comparer_.output_options()};
  }

  std::vector<std::string> operands_from(std::vector<std::string> before,
                                         const std::vector<std::string>& after) override {
    has_new_ = before.size() != 1;
    return Subcommand::operands_from(std::move(before), after);
  }

  Exit run(const std::vector<std::string>& operands) override {
    const bool is_from_config = take_recipe(operands, has_new_ ? 2 : 1, comparer_.config_file());
    comparer_.prepare(options_, comparer_.wants_gate(is_from_config), options_.recipe.measure);
    const auto new_revision = has_new_ ? std::optional(operands[1]) : std::nullopt;
    return comparer_.deliver(
        narrated([&] { return compare_revisions(operands[0], new_revision, options_); }));
  }

 private:
  bool has_new_ = true;
};

}  // namespace

std::unique_ptr<Subcommand> revs_command() { return std::make_unique<Revs>(); }

}  // namespace tallygrind::cli
