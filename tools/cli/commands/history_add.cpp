#include "tools/cli/revisions.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class HistoryAdd : public RevisionsCommand {
 public:
  Help help() const override {
    return {"history add", "RESULT",
            "Record a result as the figures of a commit.\nThey are kept on a branch of this "
            "repository. Your working tree and index are not touched.",
            "tallygrind history add new.json --push"};
  }

  std::vector<OptionGroup> options() override {
    return {history_options(
        Use::writing, {{"--commit", "REV", "What was measured (default: HEAD)", into(revision_)}})};
  }

  Exit run(const std::vector<std::string>& operands) override {
    require_operands(*this, operands, 1, 1);
    take_carried({});
    history_add(load(operands[0]), revision_.empty() ? std::nullopt : std::optional(revision_),
                options_);
    return Exit::fine;
  }

 private:
  std::string revision_;
};

}  // namespace

std::unique_ptr<Subcommand> history_add_command() { return std::make_unique<HistoryAdd>(); }

}  // namespace tallygrind::cli
