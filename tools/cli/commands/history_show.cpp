#include <algorithm>

#include "stats/gate/rules.hpp"
#include "stats/report/history_report.hpp"
#include "stats/text/strings.hpp"
#include "tools/cli/comparing.hpp"
#include "tools/cli/history.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class HistoryShow : public HistoryCommand {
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
    return {
        {"View",
         {{"--filter", "GLOB", "Only benchmarks that match one of these", into(filters_), true},
          {"--limit", "LIMIT", "What a step must exceed (default 1%)", take_limit, true},
          {"--config", "FILE", "Default: tallygrind.toml, if it is there", into(config_file_)}}},
        history_options(Use::reading),
        output_.options(Output::Of::history)};
  }

  Exit run(const std::vector<std::string>& operands) override {
    constexpr std::size_t most_explained = 5000;
    require_operands(*this, operands, 0, 1);
    output_.check_destinations({config_file_, detail::project_file_name});
    const detail::Project project = read_project(config_file_);
    GateConfig limits = project.gate;
    limits.rules.push_back({.limit = limit_});
    open();
    detail::History history = read(operands.empty() ? "HEAD" : operands[0], project.renamed);
    std::erase_if(history.benchmarks, [&](const detail::History::Series& series) {
      return !filters_.empty() && std::ranges::none_of(filters_, [&](const std::string& glob) {
        return detail::glob_match(glob, series.name);
      });
    });
    if (history.benchmarks.empty()) throw Error("no recorded benchmark matches --filter.");
    history.find_steps(limits);
    history.explain_steps(branch().profiles(), most_explained);
    output_.write_everywhere(
        [&](const ReportOptions& options) { return detail::history_report(history, options); });
    return Exit::fine;
  }

 private:
  std::vector<std::string> filters_;
  std::optional<Limit> limit_;
  std::filesystem::path config_file_;
  Output output_;
};

}  // namespace

std::unique_ptr<Subcommand> history_show_command() { return std::make_unique<HistoryShow>(); }

}  // namespace tallygrind::cli
