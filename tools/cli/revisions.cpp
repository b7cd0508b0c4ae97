#include "tools/cli/revisions.hpp"

#include <algorithm>
#include <span>

#include "collector/child/failure.hpp"
#include "stats/text/hash.hpp"
#include "stats/text/words.hpp"
#include "tools/cli/comparing.hpp"
#include "tools/cli/parser.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {

timespec Recipe::next_file_time() {
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return detail::file_clock_now();
}

detail::Command Checkout::command(const std::string& program,
                                  const std::vector<std::string>& arguments) const {
  std::vector<std::string> words{program, arguments.at(0)};
  for (const std::string& word : std::span(arguments).subspan(1)) {
    words.push_back(tree.with_data_kept(word));
  }
  return tree.command(std::move(words));
}

std::vector<std::string> Checkout::review(const Result& result) const {
  return detail::check_measured_code(result, tree, built);
}

Option Recipe::build_option() {
  return {"--build", "COMMAND", "A shell command that builds a checkout",
          [this](const std::string& text) { build_ = text; }};
}

Option Recipe::rounds_option() {
  return {"--rounds", "N", "Turns for each side when timing (default 8)", into(rounds_)};
}

void Recipe::take_command(const Subcommand& owner, const std::vector<std::string>& operands,
                          std::size_t own, const std::filesystem::path& config_file) {
  require_operands(owner, operands, own);
  started_ = next_file_time();
  if (rounds_ < 1) throw UsageError("--rounds must be 1 or more.");
  command_.assign(operands.begin() + static_cast<std::ptrdiff_t>(own), operands.end());
  is_from_config_ = command_.empty();
  if (is_from_config_ || !build_) {
    detail::Project project = read_project(config_file);
    if (is_from_config_) command_ = std::move(project.measure);
    if (!build_) build_ = std::move(project.build);
  }
  if (command_.empty()) {
    throw UsageError(
        fmt::format("{} needs a command to measure. Give it after --, or as `measure` in "
                    "tallygrind.toml, which "
                    "`tallygrind init` writes.",
                    owner.help().name));
  }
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
    if (!parse(*measuring, {command_.begin() + 1, command_.end()})) {
      throw UsageError("--help is nothing to measure.");
    }
    return;
  }
  throw UsageError(fmt::format(
      "what is measured must be a count, time, run, exec, sass or show command, not \"{}\".",
      command_[0]));
}

std::string Recipe::hash() const {
  return detail::short_hash(build_.value_or("") + "\n" + detail::quote_words(command_));
}

void Recipe::build(Checkout& checkout, Progress& progress) const {
  const timespec start = next_file_time();
  checkout.built = {started_, start, start};
  for (const std::string& warning : checkout.tree.warnings()) print_message("warning", warning);
  const std::string script = build_.value_or("");
  if (script.empty()) return;
  progress.show("building " + checkout.label());
  const detail::Outcome outcome =
      detail::run(checkout.tree.command({"/bin/sh", "-c", checkout.tree.relocated(script)}));
  if (!outcome.succeeded()) {
    throw RevisionError(fmt::format("{} does not build.{}", checkout.label(),
                                    detail::last_lines("The end of the output:", outcome.log, 25)));
  }
  checkout.built.end = next_file_time();
}

Result Recipe::measure(const Site& site, Progress& progress) const {
  progress.show("measuring " + site.label());
  const detail::Scratch scratch;
  const std::filesystem::path file = scratch.path() / "result.json";
  detail::Command command = site.command(std::filesystem::read_symlink("/proc/self/exe"), command_);
  command.arguments.insert(command.arguments.begin() + 2, {"--export", "json=" + file.string()});
  command.capture_output = true;
  const detail::Outcome outcome = detail::run(std::move(command));
  if (outcome.exit_status == static_cast<int>(Exit::usage)) {
    throw UsageError("the command to measure is wrong." +
                     detail::last_lines("It says:", outcome.log));
  }
  if (!std::filesystem::exists(file)) {
    throw RevisionError(fmt::format("{} could not be measured.{}", site.label(),
                                    detail::last_lines("The command says:", outcome.log, 45)));
  }
  Result result = load(file);
  for (const std::string& warning : site.review(result)) {
    for (Benchmark& benchmark : result.benchmarks) {
      benchmark.info.warn(WarningCode::library_overridden, warning);
    }
  }
  return result;
}

void Recipe::add_timing_rounds(const Site& old_side, Result& before, const Site& new_side,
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

Comparison::Revision revision_of(const detail::Repository& repository, const std::string& name,
                                 const std::string& commit) {
  return {name, {{commit, repository.subject(commit)}}};
}

}  // namespace tallygrind::cli
