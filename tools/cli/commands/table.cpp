#include <algorithm>

#include "stats/report/side_by_side.hpp"
#include "tools/cli/output.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class SideBySide : public Subcommand {
 public:
  Help help() const override {
    return {"table", "[LABEL=]FILE...",
            "Set any number of results side by side.\nRatios are to the first, and the last row is "
            "their geometric mean.",
            "tallygrind table gcc.json clang.json 'gcc -O3=fast.json'",
            "The mean covers only the benchmarks that every column has."};
  }

  std::vector<OptionGroup> options() override { return {output_.options(Output::Of::table)}; }

  Exit run(const std::vector<std::string>& operands) override {
    namespace fs = std::filesystem;
    require_operands(*this, operands, 1);
    output_.check_destinations(operands);
    std::vector<detail::LabelledResult> columns;
    for (const std::string& operand : operands) {
      const std::size_t equals = fs::exists(operand) ? std::string::npos : operand.rfind('=');
      const auto has_its_stem = [&](const fs::path& other) {
        return other.stem() == fs::path(operand).stem();
      };
      std::string label = operand.substr(0, equals);
      if (label == operand && std::ranges::count_if(operands, has_its_stem) == 1) {
        label = fs::path(operand).stem();
      }
      columns.push_back({label, load(operand.substr(equals + 1))});
    }
    output_.write_everywhere(
        [&](const ReportOptions& options) { return detail::side_by_side(columns, options); });
    return Exit::fine;
  }

 private:
  Output output_;
};

}  // namespace

std::unique_ptr<Subcommand> table_command() { return std::make_unique<SideBySide>(); }

}  // namespace tallygrind::cli
