#include "tools/cli/console.hpp"
#include "tools/cli/manual/listing.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class Completion : public Subcommand {
 public:
  Help help() const override {
    return {"completion", "[bash|zsh|fish]",
            "Print the script that lets a shell complete commands.\nThe default is bash.",
            "source <(tallygrind completion bash)\n"
            "source <(tallygrind completion zsh)    # After compinit.\n"
            "tallygrind completion fish | source",
            "An installation has all three in the usual folders under `share`, so you need this "
            "only where your shell does not look there."};
  }

  std::vector<OptionGroup> options() override { return {}; }

  Exit run(const std::vector<std::string>& operands) override {
    require_operands(*this, operands, 0, 1);
    auto* script = bash_completion;
    const Take choose = one_of<decltype(script)>(
        script, {{"bash", bash_completion}, {"zsh", zsh_completion}, {"fish", fish_completion}});
    if (!operands.empty()) choose(operands[0]);
    print(script(listing_of(all_subcommands())));
    return Exit::fine;
  }
};

}  // namespace

std::unique_ptr<Subcommand> completion_command() { return std::make_unique<Completion>(); }

}  // namespace tallygrind::cli
