#include "harness/revisions/workshop.hpp"

#include <algorithm>
#include <thread>

#include "collector/child/failure.hpp"
#include "collector/compile/inputs.hpp"
#include "harness/revisions/targets.hpp"
#include "harness/workloads/kinds.hpp"
#include "stats/compare/pairs.hpp"
#include "stats/gate/check.hpp"
#include "stats/gate/project.hpp"
#include "stats/gate/rules.hpp"
#include "stats/text/hash.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind {

Recipe Recipe::load(const std::filesystem::path& path) {
  detail::Project project = detail::load_project(path);
  std::vector<std::string>& words = project.measure;
  if (words.size() > 1 && words[0] == "tallygrind") words.erase(words.begin());
  return {.build = std::move(project.build),
          .measure = std::move(words),
          .carry = std::move(project.carry),
          .file = path};
}

}  // namespace tallygrind

namespace tallygrind::detail {
namespace {

/// Later than the stamp of any file written so far. That clock moves in steps of milliseconds.
timespec next_file_time() {
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return file_clock_now();
}

}  // namespace

Workshop::Workshop(const RevisionOptions& options)
    : options_(options),
      program_(find_program(options.recipe.program)),
      started_(next_file_time()) {
  if (options.recipe.rounds < 1) throw UsageError("the rounds must be 1 or more.", {"rounds"});
  if (options.recipe.measure.empty()) throw UsageError("there is no command to measure.");
  if (program_.empty()) {
    throw Error(fmt::format("the command {}, which measures each side, was not found.",
                            options.recipe.program),
                {"program"});
  }
}

std::string Workshop::recipe_hash() const {
  return short_hash(options_.recipe.build + "\n" + quote_words(options_.recipe.measure) +
                    (carried_ ? carried_->digest : ""));
}

void Workshop::report_progress(const std::string& step) const {
  if (options_.on_progress) options_.on_progress(step);
}

void Workshop::build(Checkout& checkout) const {
  if (carried_ && checkout.takes_carried) carried_->files.put_into(checkout.tree.top());
  const timespec start = next_file_time();
  checkout.built = {started_, start, start};
  checkout.lacks.clear();
  checkout.lacks_all = false;
  for (const std::string& warning : checkout.tree.warnings()) notify(options_, "warning", warning);
  const Recipe recipe = checkout.own_recipe.value_or(options_.recipe);
  if (recipe.build.empty()) return;
  report_progress("building " + checkout.label());
  std::string script = checkout.tree.relocated(recipe.build);
  std::vector<std::string> unknown;
  while (!checkout.lacks_all) {
    const Outcome outcome = run(checkout.tree.command({"/bin/sh", "-c", script}));
    checkout.built.end = next_file_time();
    if (outcome.succeeded()) return;
    const auto target = checkout.is_older ? unknown_target(script, outcome.log) : std::nullopt;
    if (!target) {
      throw RevisionError(fmt::format("{} does not build.{}", checkout.label(),
                                      last_lines("The end of the output:", outcome.log, 25)));
    }
    script = target->rest;
    unknown.push_back(target->name);
    checkout.lacks.push_back(fmt::format("There is no target {}.", target->name));
    checkout.lacks_all = measures_only(recipe.measure, unknown);
  }
}

Outcome Workshop::run_measuring(Command command, const Site& site,
                                const std::filesystem::path& output) const {
  const std::optional<std::filesystem::path> folder = site.own_folder();
  const std::vector<std::string> words = site.own_recipe.value_or(options_.recipe).measure;
  const std::vector<std::string> programs = programs_in(words);
  // Compiled programs know the path that they were built at, and so stay there.
  if (!folder || words[0] != "run" || programs.empty() ||
      !is_interpreted(command.folder / programs[0])) {
    return run(std::move(command));
  }
  if (!stage_) stage_.emplace();
  return stage_->run(std::move(command), *folder, output);
}

Result Workshop::measure(Site& site) const {
  if (site.lacks_all) return {};
  constexpr int wrong_usage = 2;
  report_progress("measuring " + site.label());
  const Scratch scratch;
  const std::filesystem::path file = scratch.path() / "result.json";
  Command command = site.command(program_, site.own_recipe.value_or(options_.recipe).measure);
  std::vector<std::string>& words = command.arguments;
  words.insert(words.begin() + 2, {"--export", "json=" + file.string()});
  if (site.is_older && words[1] == "run") words.insert(words.begin() + 2, "--skip-absent");
  command.capture_output = true;
  const Outcome outcome = run_measuring(std::move(command), site, file);
  if (outcome.exit_status == wrong_usage && !site.own_recipe) {
    throw UsageError("the command to measure is wrong." + last_lines("It says:", outcome.log));
  }
  if (!std::filesystem::exists(file)) {
    throw RevisionError(fmt::format("{} could not be measured.{}", site.label(),
                                    last_lines("The command says:", outcome.log, 45)));
  }
  Result result = load(file);
  for (const auto& [warning, code] : result.warning_codes) {
    if (code != WarningCode::cases_missed) continue;
    add_once(site.lacks, warning);
    std::erase(result.warnings, warning);
  }
  if (carried_ && site.takes_carried) stamp(result, *carried_);
  for (const std::string& warning : site.review(result)) {
    for (Benchmark& benchmark : result.benchmarks) {
      benchmark.info.warn(WarningCode::library_overridden, warning);
    }
  }
  return result;
}

void Workshop::add_timing_rounds(const std::vector<std::pair<Site*, Result*>>& sides) const {
  if (!std::ranges::all_of(sides, [](const auto& side) { return has_times(*side.second); })) return;
  std::map<Result*, std::vector<Result>> runs;
  for (int round = 0; round < options_.recipe.rounds; ++round) {
    for (const auto& [site, result] : sides) {
      runs[result].push_back(round == 0 ? std::move(*result) : measure(*site));
    }
  }
  for (auto& [result, all] : runs) *result = merge(std::move(all));
}

bool has_times(const Result& result) {
  return std::ranges::any_of(result.benchmarks,
                             [](const Benchmark& benchmark) { return benchmark.time.has_value(); });
}

bool has_figures(const Result& result) {
  return std::ranges::count(result.benchmarks, Status::ok, &Benchmark::status) != 0;
}

void notify(const RevisionOptions& options, std::string_view kind, std::string_view text) {
  if (options.on_notice) options.on_notice(kind, text);
}

void judge_sides(Compared& compared, Comparison::Revision old_side, Comparison::Revision new_side,
                 const RevisionOptions& options) {
  Comparison& comparison = compared.comparison;
  comparison =
      options.only_compares
          ? diff_without_causes(compared.before, compared.after, options.view)
          : check_without_causes(compared.before, compared.after, options.gate, options.view);
  comparison.revisions = {std::move(old_side), std::move(new_side)};
  if (options.only_compares) warn_of_unused_limits(comparison, options.gate);
}

Comparison::Revision revision_of(const Repository& repository, const std::string& name,
                                 const std::string& commit) {
  return {name, {{commit, repository.subject(commit)}}};
}

}  // namespace tallygrind::detail
