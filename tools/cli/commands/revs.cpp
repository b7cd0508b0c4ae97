#include "tools/cli/revisions.hpp"
#include "tools/cli/values.hpp"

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
    using enum RevisionOptions::Proving;
    return {{"Revisions",
             {build_option(),
              rounds_option(),
              {"--prove", "", "Price the edits by building parts of the diff",
               [this](const std::string&) { options_.proving = always; }, false,
               "Without it, the causes are inferred from where the cost landed. With it, the old "
               "side is built again in place with some of the edits, until those that carry the "
               "change are found. That needs no knowledge of the language, so it also finds a flag "
               "or a data file."},
              {"--prove-failed", "", "The same, but only if a limit is broken",
               [this](const std::string&) { options_.proving = if_failed; }},
              {"--prove-builds", "N", "Stop proving after N builds (default 12)",
               into(options_.proving_builds)}}},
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
