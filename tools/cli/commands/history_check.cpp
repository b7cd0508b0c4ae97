#include "tools/cli/revisions.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class HistoryCheck : public RevisionsCommand {
 public:
  Help help() const override {
    return {"history check", "[RESULT] --since REV",
            "Gate on all that has crept in since a release.\nWithout a RESULT, the figures that "
            "are recorded for HEAD are judged.",
            "tallygrind history check new.json --since v1.0 --limit 3%"};
  }

  std::vector<OptionGroup> options() override {
    return {history_options(Use::reading, {{"--since", "REV", "The recorded commit to compare with",
                                            into(since_)},
                                           filter_option()}),
            comparer_.gate_options(), comparer_.view_options(), comparer_.output_options()};
  }

  Exit run(const std::vector<std::string>& operands) override {
    require_operands(*this, operands, 0, 1);
    if (since_.empty()) throw UsageError("history check needs --since REV.");
    comparer_.prepare(options_, true, operands);
    take_carried(comparer_.config_file());
    return comparer_.deliver(history_check(
        operands.empty() ? std::nullopt : std::optional(load(operands[0])), since_, options_));
  }

 private:
  std::string since_;
};

}  // namespace

std::unique_ptr<Subcommand> history_check_command() { return std::make_unique<HistoryCheck>(); }

}  // namespace tallygrind::cli
