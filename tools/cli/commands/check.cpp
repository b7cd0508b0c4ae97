#include "stats/io/files.hpp"
#include "stats/text/numbers.hpp"
#include "tools/cli/comparing.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class Check : public Subcommand {
 public:
  Help help() const override {
    return {"check", "OLD NEW",
            "Compare, and exit with 3 if a limit is broken.\nExits with 1 if anything kept the "
            "gate from judging.",
            "tallygrind check baseline.json new.json --limit 0.5%\ntallygrind check baseline.json "
            "new.json --accept"};
  }

  std::vector<OptionGroup> options() override {
    OptionGroup gate = comparer_.gate_options();
    gate.options.push_back({"--accept", "", "Write NEW's figures to OLD, as a baseline",
                            setting(accept_), false,
                            "It refuses benchmarks that failed or are unstable or incomplete, and "
                            "a result that lacks counts or limited figures which the file has."});
    return {gate, comparer_.view_options(), comparer_.output_options()};
  }

  Exit run(const std::vector<std::string>& operands) override {
    require_operands(*this, operands, 2, 2);
    RevisionOptions options;
    comparer_.prepare(options, true, operands);
    const bool has_baseline = std::filesystem::exists(operands[0]);
    compared_ =
        has_baseline ? load_both(operands[0], operands[1]) : Compared{.after = load(operands[1])};
    const Result* const before = has_baseline ? &compared_.before : nullptr;
    const Result& after = compared_.after;
    if (!accept_) {
      compared_.comparison = check(before, after, options.gate, options.view);
      return comparer_.deliver(compared_);
    }
    const std::string baseline = next_baseline(before, after, options.gate);
    if (has_baseline) {
      require_replaceable(operands[0], operands[1]);
      compared_.comparison = diff(*before, after);
      comparer_.deliver(compared_);
    }
    detail::replace_file(operands[0], baseline);
    print_message("accepted",
                  fmt::format("{} now holds {}.", operands[0],
                              detail::count_of(std::ssize(after.benchmarks), "benchmark")));
    return Exit::fine;
  }

 private:
  static void require_replaceable(const std::string& old_file, const std::string& new_file) {
    if (std::filesystem::equivalent(old_file, new_file)) {
      throw UsageError("--accept would replace NEW itself. Name the baseline file as OLD.");
    }
    if (!detail::contains(detail::read_if_present(old_file), "\"tallygrind\"")) {
      throw Error(fmt::format(
          "{} is a profile, not a baseline, so --accept will not replace it. Name another file.",
          old_file));
    }
  }

  Comparer comparer_;
  Compared compared_;
  bool accept_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> check_command() { return std::make_unique<Check>(); }

}  // namespace tallygrind::cli
