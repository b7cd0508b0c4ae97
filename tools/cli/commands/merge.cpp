#include "tools/cli/output.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class Merge : public Subcommand {
 public:
  Help help() const override {
    return {"merge", "FILE...",
            "Join results into one.\nTiming runs of one benchmark are kept apart, as separate "
            "processes.",
            "tallygrind merge run1.json run2.json run3.json run4.json -o all.json",
            "Several counts of one benchmark become its repeats. It refuses runs of different "
            "statements, toolchains or machines, and the same timing run twice. Of shards, it "
            "refuses missing and doubled ones, and warns if their toolchains differ."};
  }

  std::vector<OptionGroup> options() override { return {output_.options()}; }

  Exit run(const std::vector<std::string>& operands) override {
    require_operands(*this, operands, 1);
    output_.check_destinations(operands);
    std::vector<Result> results;
    results.reserve(operands.size());
    for (const std::string& file : operands) {
      results.push_back(load(file));
      for (const std::string* earlier = operands.data(); earlier != &file; ++earlier) {
        if (std::filesystem::equivalent(*earlier, file)) {
          throw Error(fmt::format("{} is given twice, and one run must not count as two.", file));
        }
      }
    }
    output_.deliver(merge(std::move(results)));
    return Exit::fine;
  }

 private:
  Output output_;
};

}  // namespace

std::unique_ptr<Subcommand> merge_command() { return std::make_unique<Merge>(); }

}  // namespace tallygrind::cli
