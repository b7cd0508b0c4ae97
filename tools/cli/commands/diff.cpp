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
    comparer_.prepare(false, operands);
    const TwoResults& results = results_ = load_both(operands[0], operands[1], false);
    return comparer_.deliver(comparer_.compare(results), results);
  }

 private:
  Comparer comparer_;
  TwoResults results_;
};

}  // namespace

std::unique_ptr<Subcommand> diff_command() { return std::make_unique<Diff>(); }

}  // namespace tallygrind::cli
