#include "tools/cli/measuring.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class Count : public SnippetCommand {
 public:
  Help help() const override {
    return {"count", "STMT", "Count the instructions of a snippet.",
            "tallygrind count 'v.push_back(1);' --setup 'std::vector<int> v;' \\\n    "
            "--global-setup '#include <vector>' -n 1000 -o new.json"};
  }

 private:
  OptionGroup own_options() override {
    OptionGroup group = counting_options(counting_);
    group.options.insert(
        group.options.begin(),
        {{"-n,--number", "N", "Iterations to count (default 100)", into(counting_.number)},
         {"--warm-up", "N", "Iterations first (default: -n, at most 10)",
          into(counting_.warm_up)}});
    group.options.push_back(
        {"--time", "", "Add wall time, from the same build", setting(with_time_)});
    group.options.push_back({"--min-run-time", "SECONDS", "Of samples, with --time (default 0.2)",
                             into(timing_.min_run_time)});
    return group;
  }

  Benchmark measure(const Timer& timer) override {
    timing_.repeats = counting_.repeats;
    if (with_time_) return timer.count_and_time(counting_, timing_);
    return Benchmark().add(timer.collect_callgrind(counting_));
  }

  std::filesystem::path kept_profile() const override { return counting_.keep_profile; }

  CallgrindOptions counting_;
  BlockedOptions timing_;
  bool with_time_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> count_command() { return std::make_unique<Count>(); }

}  // namespace tallygrind::cli
