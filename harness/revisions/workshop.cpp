#include "harness/revisions/workshop.hpp"

#include <algorithm>
#include <thread>

#include "collector/child/failure.hpp"
#include "collector/compile/inputs.hpp"
#include "stats/gate/project.hpp"
#include "stats/gate/rules.hpp"
#include "stats/text/hash.hpp"
#include "stats/text/words.hpp"

namespace tallygrind {

Recipe Recipe::load(const std::filesystem::path& path) {
  detail::Project project = detail::load_project(path);
  return {std::move(project.build), std::move(project.measure)};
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
  return short_hash(options_.recipe.build + "\n" + quote_words(options_.recipe.measure));
}

void Workshop::report_progress(const std::string& step) const {
  if (options_.on_progress) options_.on_progress(step);
}

void Workshop::build(Checkout& checkout) const {
  const timespec start = next_file_time();
  checkout.built = {started_, start, start};
  for (const std::string& warning : checkout.tree.warnings()) notify(options_, "warning", warning);
  const std::string& script = options_.recipe.build;
  if (script.empty()) return;
  report_progress("building " + checkout.label());
  const Outcome outcome =
      run(checkout.tree.command({"/bin/sh", "-c", checkout.tree.relocated(script)}));
  if (!outcome.succeeded()) {
    throw RevisionError(fmt::format("{} does not build.{}", checkout.label(),
                                    last_lines("The end of the output:", outcome.log, 25)));
  }
  checkout.built.end = next_file_time();
}

Result Workshop::measure(const Site& site) const {
  constexpr int wrong_usage = 2;
  report_progress("measuring " + site.label());
  const Scratch scratch;
  const std::filesystem::path file = scratch.path() / "result.json";
  Command command = site.command(program_, options_.recipe.measure);
  command.arguments.insert(command.arguments.begin() + 2, {"--export", "json=" + file.string()});
  command.capture_output = true;
  const Outcome outcome = run(std::move(command));
  if (outcome.exit_status == wrong_usage) {
    throw UsageError("the command to measure is wrong." + last_lines("It says:", outcome.log));
  }
  if (!std::filesystem::exists(file)) {
    throw RevisionError(fmt::format("{} could not be measured.{}", site.label(),
                                    last_lines("The command says:", outcome.log, 45)));
  }
  Result result = load(file);
  for (const std::string& warning : site.review(result)) {
    for (Benchmark& benchmark : result.benchmarks) {
      benchmark.info.warn(WarningCode::library_overridden, warning);
    }
  }
  return result;
}

void Workshop::add_timing_rounds(const std::vector<std::pair<const Site*, Result*>>& sides) const {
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

void notify(const RevisionOptions& options, std::string_view kind, std::string_view text) {
  if (options.on_notice) options.on_notice(kind, text);
}

void judge_sides(Compared& compared, Comparison::Revision old_side, Comparison::Revision new_side,
                 const RevisionOptions& options) {
  Comparison& comparison = compared.comparison;
  comparison = options.only_compares
                   ? diff(compared.before, compared.after, options.view)
                   : check(compared.before, compared.after, options.gate, options.view);
  comparison.revisions = {std::move(old_side), std::move(new_side)};
  if (options.only_compares) warn_of_unused_limits(comparison, options.gate);
}

Comparison::Revision revision_of(const Repository& repository, const std::string& name,
                                 const std::string& commit) {
  return {name, {{commit, repository.subject(commit)}}};
}

}  // namespace tallygrind::detail
