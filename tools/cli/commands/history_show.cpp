#include "stats/gate/project.hpp"
#include "stats/gate/rules.hpp"
#include "tools/cli/revisions.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class HistoryShow : public RevisionsCommand {
 public:
  Help help() const override {
    return {"history show", "[RANGE]",
            "Show how each benchmark has moved, and at which commits.\nThe default range is all "
            "that leads to HEAD.",
            "tallygrind history show --export html=history.html"};
  }

  std::vector<OptionGroup> options() override {
    const auto take_limit = [this](const std::string& text) {
      detail::add_to_limit(limit_ ? *limit_ : limit_.emplace(), Limit::parse(text));
    };
    return {{"View",
             {filter_option(),
              {"--limit", "LIMIT", "What a step must exceed (default 1%)", take_limit, true},
              config_option(config_file_)}},
            history_options(Use::reading, {}),
            output_.options(Output::Of::history)};
  }

  Exit run(const std::vector<std::string>& operands) override {
    require_operands(*this, operands, 0, 1);
    output_.check_destinations({config_file_, detail::project_file_name});
    if (const auto file = find_config(config_file_)) options_.gate = GateConfig::load(*file);
    take_carried(config_file_);
    options_.gate.rules.push_back({.limit = limit_});
    output_.write_everywhere(history_show(operands.empty() ? "HEAD" : operands[0], options_));
    return Exit::fine;
  }

 private:
  std::optional<Limit> limit_;
  std::filesystem::path config_file_;
  Output output_;
};

}  // namespace

std::unique_ptr<Subcommand> history_show_command() { return std::make_unique<HistoryShow>(); }

}  // namespace tallygrind::cli
