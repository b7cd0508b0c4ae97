#include <algorithm>

#include "stats/counts/advice.hpp"
#include "stats/result/load.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/output.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class Show : public Subcommand {
 public:
  Help help() const override {
    return {"show", "FILE...",
            "Print a result or a profile.\nCallgrind, Cachegrind and callgrind_annotate files all "
            "work. Several profiles, such as the parts or threads of one run, are summed.",
            "tallygrind show callgrind.out.1234 --inclusive --top 20"};
  }

  std::vector<OptionGroup> options() override {
    return {{"Reading",
             {{"--noise", "GLOB", "Also treat these functions as noise", into(noise_), true}}},
            output_.options()};
  }

  Exit run(const std::vector<std::string>& operands) override {
    require_operands(*this, operands, 1);
    output_.check_destinations(operands);
    Result& result = result_ = read(operands);
    for (Benchmark& benchmark : result.benchmarks) {
      if (!benchmark.counts) continue;
      for (const std::string& pattern : noise_) detail::add_once(benchmark.counts->noise, pattern);
    }
    output_.deliver(result);
    for (const std::string& pattern : noise_) {
      const auto matches = [&](const Benchmark& benchmark) {
        return benchmark.counts && detail::matches_any(pattern, benchmark.counts->profile);
      };
      if (std::ranges::none_of(result.benchmarks, matches)) {
        print_message("warning", detail::unused_noise_warning(pattern));
      }
    }
    return Exit::fine;
  }

 private:
  static Result read(const std::vector<std::string>& files) {
    Progress progress;
    progress.show("reading");
    return detail::load_together({files.begin(), files.end()});
  }

  std::vector<std::string> noise_;
  Output output_;
  Result result_;
};

}  // namespace

std::unique_ptr<Subcommand> show_command() { return std::make_unique<Show>(); }

}  // namespace tallygrind::cli
