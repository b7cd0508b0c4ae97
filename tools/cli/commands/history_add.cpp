#include "tools/cli/console.hpp"
#include "tools/cli/history.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class HistoryAdd : public HistoryCommand {
 public:
  Help help() const override {
    return {"history add", "RESULT",
            "Record a result as the figures of a commit.\nThey are kept on a branch of this "
            "repository. Your working tree and index are not touched.",
            "tallygrind history add new.json --push"};
  }

  std::vector<OptionGroup> options() override {
    OptionGroup group = history_options(Use::writing);
    group.options.insert(group.options.begin(),
                         {"--commit", "REV", "What was measured (default: HEAD)", into(revision_)});
    return {group};
  }

  Exit run(const std::vector<std::string>& operands) override {
    require_operands(*this, operands, 1, 1);
    const Result result = load(operands[0]);
    open();
    const std::string commit = repository().resolve(revision_.empty() ? "HEAD" : revision_);
    if (revision_.empty()) require_measured_at(commit, result);
    if (record(result, commit) == 0) throw Error(operands[0] + " has no counts to record.");
    push_if_asked();
    return Exit::fine;
  }

 private:
  void require_measured_at(const std::string& head, const Result& result) const {
    Context context = result.benchmarks.empty() ? Context() : result.benchmarks[0].info.context;
    const std::string& measured = context["commit"];
    if (!measured.empty() && measured != head &&
        !repository()
             .try_asking(
                 {"rev-parse", "--verify", "--quiet", "--end-of-options", measured + "^{commit}"})
             .empty()) {
      throw Error(
          fmt::format("the result was measured while {} was checked out, and now {} is. Say "
                      "with --commit which one it belongs to.",
                      measured.substr(0, 10), head.substr(0, 10)));
    }
    if (repository().has_uncommitted_changes()) {
      print_message("warning", "There are uncommitted changes, which the figures may include.");
    }
  }

  std::string revision_;
};

}  // namespace

std::unique_ptr<Subcommand> history_add_command() { return std::make_unique<HistoryAdd>(); }

}  // namespace tallygrind::cli
