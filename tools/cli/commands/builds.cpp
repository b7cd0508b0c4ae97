#include "tools/cli/revisions.hpp"

namespace tallygrind::cli {
namespace {

class Builds : public RevisionsCommand {
 public:
  Help help() const override {
    return {"builds", "OLD NEW [-- COMMAND...]",
            "Measure and compare two folders that are already built.\nCOMMAND is a tallygrind "
            "command, run in each folder. A Python environment is put first on PATH instead.",
            "tallygrind builds build-gcc build-clang -- run ./bench --mode both"};
  }

  std::vector<OptionGroup> options() override {
    return {{"Builds", {rounds_option()}},
            comparer_.optional_gate_options(),
            comparer_.view_options(),
            comparer_.output_options()};
  }

  Exit run(const std::vector<std::string>& operands) override {
    const bool is_from_config = take_recipe(operands, 2, comparer_.config_file());
    comparer_.prepare(options_, comparer_.wants_gate(is_from_config), options_.recipe.measure);
    return comparer_.deliver(
        narrated([&] { return compare_builds(operands[0], operands[1], options_); }));
  }
};

}  // namespace

std::unique_ptr<Subcommand> builds_command() { return std::make_unique<Builds>(); }

}  // namespace tallygrind::cli
