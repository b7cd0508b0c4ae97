#include "tools/cli/revisions.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class HistoryFill : public RevisionsCommand {
 public:
  Help help() const override {
    return {"history fill", "RANGE [-- COMMAND...]",
            "Build, measure and record a range of commits.\nIt skips those that do not build, and "
            "resumes where it was stopped. Without a COMMAND, those in tallygrind.toml are used.",
            "tallygrind history fill v1.0..main --build make -- run ./bench"};
  }

  std::vector<OptionGroup> options() override {
    return {
        {"Revisions",
         {build_option(),
          incremental_option(),
          {"--again", "", "Also measure those that are recorded", setting(options_.again), false,
           "Without it, a commit that was skipped is tried again only if the commands have "
           "changed."},
          config_option(config_file_)}},
        history_options(Use::writing, {})};
  }

  Exit run(const std::vector<std::string>& operands) override {
    take_recipe(operands, 1, config_file_);
    const auto [now, before, skipped] =
        narrated([&] { return history_fill(operands[0], options_); });
    print(fmt::format("Of {} commits, {} were recorded now, {} before, and {} skipped.\n",
                      now + before + skipped, now, before, skipped));
    if (now + before != 0) return Exit::fine;
    throw Error("no commit could be built and measured. --again tries the skipped ones anew.");
  }

 private:
  std::filesystem::path config_file_;
};

}  // namespace

std::unique_ptr<Subcommand> history_fill_command() { return std::make_unique<HistoryFill>(); }

}  // namespace tallygrind::cli
