#include "stats/gate/rules.hpp"
#include "tools/cli/comparing.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class Diff : public Subcommand {
 public:
  Help help() const override {
    return {"diff", "OLD NEW", "Compare any two things that show reads.",
            "tallygrind diff old.json new.json --by line"};
  }

  std::vector<OptionGroup> options() override {
    return {comparer_.view_options(), comparer_.output_options()};
  }

  Exit run(const std::vector<std::string>& operands) override {
    require_operands(*this, operands, 2, 2);
    RevisionOptions options;
    comparer_.prepare(options, false, operands);
    compared_ = load_both(operands[0], operands[1]);
    compared_.comparison = diff(compared_.before, compared_.after, options.view);
    detail::warn_of_unused_limits(compared_.comparison, options.gate);
    return comparer_.deliver(compared_);
  }

 private:
  Comparer comparer_;
  Compared compared_;
};

}  // namespace

std::unique_ptr<Subcommand> diff_command() { return std::make_unique<Diff>(); }

}  // namespace tallygrind::cli
