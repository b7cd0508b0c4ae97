#include "harness/revisions/base.hpp"

#include <algorithm>
#include <utility>

#include "collector/system/elf.hpp"
#include "collector/system/interrupt.hpp"
#include "stats/gate/judge.hpp"
#include "stats/gate/rules.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

bool is_present(const fs::path& path) {
  std::error_code absent;
  return fs::exists(path, absent);
}

}  // namespace

BaseMeasurer::BaseMeasurer(const Repository& repository, const Workshop& workshop,
                           const RevisionOptions& options, Checkout& checkout,
                           NewSideHas new_side_has)
    : repository_(repository),
      workshop_(workshop),
      options_(options),
      checkout_(checkout),
      new_side_has_(std::move(new_side_has)) {
  checkout.is_older = true;
  const Recipe& today = options.recipe;
  const auto file = today.file ? path_from_top(repository, *today.file) : std::nullopt;
  if (!file) return;
  const fs::path own_file = checkout.tree.top() / *file;
  is_adopting_ = !is_present(own_file) && new_side_has_(*file);
  try {
    const Recipe own = Recipe::load(own_file);
    if (!own.measure.empty() && (own.build != today.build || own.measure != today.measure)) {
      own_ = own;
    }
  } catch (const Error&) {
    return;  // It has none, or one that is of no use.
  }
}

std::optional<std::string> BaseMeasurer::lacked_source() const {
  for (const std::string_view word : split(options_.recipe.build, " \t\n;&|()<>'\"=")) {
    const std::optional<fs::path> path = path_from_top(repository_, word);
    if (path && !is_present(checkout_.tree.top() / *path) && new_side_has_(*path)) {
      return std::string(word);
    }
  }
  return std::nullopt;
}

Base BaseMeasurer::attempt(bool takes_carried, const std::optional<Recipe>& own) {
  if (!std::exchange(is_untouched_, false)) checkout_.tree.check_out("HEAD", true);
  checkout_.takes_carried = takes_carried;
  checkout_.own_recipe = own;
  is_built_ = false;
  Base base;
  try {
    try {
      workshop_.build(checkout_);
    } catch (const RevisionError&) {
      // The command was written for the new side. What it has built so far is still judged.
      const std::optional<std::string> source = is_adopting_ ? lacked_source() : std::nullopt;
      if (!source) throw;
      checkout_.lacks.push_back(fmt::format("There is no {}, which the build needs.", *source));
    }
    is_built_ = true;
    base.result = workshop_.measure(checkout_);
  } catch (const RevisionError& error) {
    throw_if_interrupted();
    return {.failure = error.what()};
  }
  for (const std::string& lack : checkout_.lacks) base.notes.push_back("On the old side: " + lack);
  if (own) {
    base.notes.push_back(fmt::format(
        "The old side cannot run today's commands, so it ran those of its own configuration: {}{}.",
        own->build.empty() ? "" : own->build + "; then ", quote_words(own->measure)));
  }
  return base;
}

Base BaseMeasurer::measure_somehow() {
  Base base = attempt(true, std::nullopt);
  // What looks like an added program may have been renamed, or be built under a renamed option.
  if (own_ && (base.failure || !base.notes.empty())) base = attempt(true, own_);
  const Carried* const carried = workshop_.carried();
  if (carried == nullptr) return base;
  const auto failed = std::ranges::find(base.result.benchmarks, Status::failed, &Benchmark::status);
  if (base.failure || failed != base.result.benchmarks.end()) {
    // They may use what only the new side's code has.
    const std::optional<Recipe> recipe = checkout_.own_recipe;
    notify(options_, "warning",
           "With the carried files, " +
               (base.failure ? *base.failure
                             : fmt::format("{} fails on the old side.", failed->info.name)));
    if (Base alone = attempt(false, own_); base.failure || has_figures(alone.result)) {
      alone.notes.push_back(
          fmt::format("The carried files do not work on the old side, so it kept its own: {}. An "
                      "edit to a benchmark then counts as a change.",
                      join(options_.recipe.carry, ", ")));
      return alone;
    }
    base = attempt(true, recipe);
  }
  base.notes.push_back(carried->sentence);
  return base;
}

Base BaseMeasurer::measure() {
  Base base = measure_somehow();
  if (own_ && !checkout_.own_recipe && own_->build != options_.recipe.build) {
    base.notes.push_back(fmt::format(
        "Both sides were built with today's command, so a change to that does not show. The old "
        "side's was: {}",
        own_->build));
  }
  return base;
}

void BaseMeasurer::reconsider(Base& base, const Worktree& new_side) const {
  if (!is_built_ || options_.recipe.measure[0] == "run" || checkout_.own_recipe ||
      has_figures(base.result)) {
    return;
  }
  const std::vector<std::string>& words = options_.recipe.measure;
  const auto lack = [&](const std::string& what) {
    base = {.notes = {fmt::format("On the old side: There is no {}.", what)}};
  };
  for (const std::string& word : words) {
    const auto path = path_from_top(repository_, word.substr(word.find('=') + 1));
    if (!path || !is_present(new_side.top() / *path)) continue;
    const fs::path own_file = checkout_.tree.top() / *path;
    if (!is_present(own_file)) lack(word);
    const auto symbol = std::find(words.begin(), words.end() - 1, "--symbol") + 1;
    if (is_adopting_ && symbol != words.end() &&
        ElfFile(new_side.top() / *path).has_symbol({*symbol}) &&
        !ElfFile(own_file).has_symbol({*symbol})) {
      lack(*symbol);
    }
  }
}

Comparison check_without_base(const std::string& failure, const Result& after,
                              const std::vector<Acceptance>& acceptances,
                              const RevisionOptions& options) {
  Comparison comparison = check(nullptr, after, options.gate, options.view);
  std::vector<Finding>& findings = comparison.findings;
  std::erase_if(findings, [](const Finding& finding) {
    return finding.kind == Finding::Kind::missing_baseline;
  });
  const std::vector<std::string> names = benchmark_names(after);
  const auto is_accepted = [&](const std::string& name) {
    return std::ranges::any_of(acceptances, [&](const Acceptance& acceptance) {
      const Acceptance::Term* const term = acceptance.term_for(name, options.gate.renamed, names);
      return term != nullptr && !term->bounds && !acceptance.is_spent;
    });
  };
  add_finding(findings, Rules(options.gate, names).general(), Finding::Kind::broken_base,
              "Nothing was compared, since the old side is broken: " + first_line(failure));
  Finding& finding = findings.back();
  if (std::ranges::all_of(names, is_accepted)) {
    finding.allowed = true;
    finding.message += " A commit accepts every benchmark.";
  } else if (!finding.allowed) {
    finding.message += fmt::format(
        " If this change repairs it, put the line \"{}: *\" into the message of a commit.",
        accepting_trailer);
  }
  return comparison;
}

}  // namespace tallygrind::detail
