#include "tools/cli/revisions.hpp"

#include <algorithm>

#include "collector/child/failure.hpp"
#include "tools/cli/parser.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {

timespec Recipe::next_file_time() {
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return detail::file_clock_now();
}

OptionGroup Recipe::options() {
  return {"Revisions",
          {{"--build", "COMMAND", "A shell command that builds a checkout", into(build_)},
           {"--rounds", "N", "Turns for each side when timing (default 8)", into(rounds_)}}};
}

void Recipe::take_command(const Subcommand& owner, const std::vector<std::string>& operands) {
  require_operands(owner, operands, 3);
  started_ = next_file_time();
  if (rounds_ < 1) throw UsageError("--rounds must be 1 or more.");
  command_.assign(operands.begin() + 2, operands.end());
  if (command_[0] == "tallygrind" && command_.size() > 1) command_.erase(command_.begin());
  const auto own_end = std::ranges::find(command_, "--");
  if (std::any_of(command_.begin(), own_end,
                  [](const std::string& word) { return word == "-o" || word == "--output"; })) {
    throw UsageError(
        "-o after -- would write into a temporary worktree. Put it before --, to save the "
        "comparison.");
  }
  // A slip in it should not come to light only after two builds.
  for (const auto make :
       {count_command, time_command, run_command, exec_command, sass_command, show_command}) {
    const std::unique_ptr<Subcommand> measuring = make();
    if (measuring->help().name != command_[0]) continue;
    command_.insert(command_.begin() + 1, {"--export", "json=FILE"});
    if (!parse(*measuring, {command_.begin() + 1, command_.end()})) {
      throw UsageError("--help is nothing to measure.");
    }
    return;
  }
  throw UsageError(
      fmt::format("after the revisions and --, give a count, time, run, exec, sass or show "
                  "command, not \"{}\".",
                  command_[0]));
}

void Recipe::build(Checkout& checkout, Progress& progress) const {
  const timespec start = next_file_time();
  checkout.built = {started_, start, start};
  if (build_.empty()) return;
  progress.show("building " + checkout.label);
  const detail::Outcome outcome =
      detail::run(checkout.tree.command({"/bin/sh", "-c", checkout.tree.relocated(build_)}));
  if (!outcome.succeeded()) {
    throw RevisionError(fmt::format("{} does not build.{}", checkout.label,
                                    detail::last_lines("The end of the output:", outcome.log, 25)));
  }
  checkout.built.end = next_file_time();
}

Result Recipe::measure(const Checkout& checkout, Progress& progress) const {
  progress.show("measuring " + checkout.label);
  const std::filesystem::path file = checkout.tree.spare_folder() / "result.json";
  std::filesystem::remove(file);
  std::vector<std::string> words{std::filesystem::read_symlink("/proc/self/exe").string()};
  for (const std::string& word : command_) words.push_back(checkout.tree.relocated(word));
  words[3] = "json=" + file.string();
  detail::Command command = checkout.tree.command(std::move(words));
  command.capture_output = true;
  const detail::Outcome outcome = detail::run(std::move(command));
  if (outcome.exit_status == static_cast<int>(Exit::usage)) {
    throw UsageError("the command to measure is wrong." +
                     detail::last_lines("It says:", outcome.log));
  }
  if (!std::filesystem::exists(file)) {
    throw RevisionError(fmt::format("{} could not be measured.{}", checkout.label,
                                    detail::last_lines("The command says:", outcome.log, 45)));
  }
  Result result = load(file);
  for (const std::string& warning :
       detail::check_measured_code(result, checkout.tree, checkout.built)) {
    for (Benchmark& benchmark : result.benchmarks) {
      benchmark.info.warn(WarningCode::library_overridden, warning);
    }
  }
  return result;
}

void Recipe::add_timing_rounds(const Checkout& old_side, Result& before, const Checkout& new_side,
                               Result& after, Progress& progress) const {
  if (!has_times(before) || !has_times(after)) return;
  std::vector<Result> old_runs{std::move(before)};
  std::vector<Result> new_runs{std::move(after)};
  for (int round = 1; round < rounds_; ++round) {
    old_runs.push_back(measure(old_side, progress));
    new_runs.push_back(measure(new_side, progress));
  }
  before = merge(std::move(old_runs));
  after = merge(std::move(new_runs));
}

bool has_times(const Result& result) {
  return std::ranges::any_of(result.benchmarks,
                             [](const Benchmark& benchmark) { return benchmark.time.has_value(); });
}

}  // namespace tallygrind::cli
