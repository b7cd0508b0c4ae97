#include "tools/cli/revisions.hpp"

#include <algorithm>

#include "collector/system/interrupt.hpp"
#include "tools/cli/parser.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

/// A slip in it should not come to light only after two builds.
void require_measuring(const std::vector<std::string>& words) {
  if (std::any_of(words.begin(), std::ranges::find(words, "--"),
                  [](const std::string& word) { return word == "-o" || word == "--output"; })) {
    throw UsageError(
        "-o after -- would write into a temporary worktree. Put it before --, to save the "
        "comparison.");
  }
  for (const auto make :
       {count_command, time_command, run_command, exec_command, sass_command, show_command}) {
    const std::unique_ptr<Subcommand> measuring = make();
    if (measuring->help().name != words[0]) continue;
    if (!parse(*measuring, {words.begin() + 1, words.end()})) {
      throw UsageError("--help is nothing to measure.");
    }
    return;
  }
  throw UsageError(fmt::format(
      "what is measured must be a count, run, exec, sass or show command, not \"{}\".", words[0]));
}

}  // namespace

RevisionsCommand::RevisionsCommand() {
  options_.on_progress = [this](std::string_view step) {
    (progress_ ? *progress_ : progress_.emplace()).show(step);
  };
  options_.on_notice = [this](std::string_view kind, std::string_view text) {
    progress_.reset();
    print_message(kind, text);
  };
}

Option RevisionsCommand::build_option() {
  return {"--build",
          "COMMAND",
          "A shell command that builds a checkout",
          [this](const std::string& text) { build_ = text; },
          false,
          "The default is `build` in `tallygrind.toml`."};
}

Option RevisionsCommand::rounds_option() {
  return {"--rounds",
          "N",
          "Turns for each side when timing (default 8)",
          into(options_.recipe.rounds),
          false,
          "The sides take turns so that a drift in the machine's speed falls on both alike."};
}

Option RevisionsCommand::incremental_option() {
  return {"--incremental",
          "",
          "Keep build products between commits",
          setting(options_.incremental),
          false,
          "Otherwise each commit is built from clean."};
}

Option RevisionsCommand::filter_option() {
  return {"--filter",
          "GLOB",
          "Only benchmarks that match one of these",
          into(options_.filters),
          true,
          "A name covers its cases, and a pattern that matches nothing is an error."};
}

OptionGroup RevisionsCommand::history_options(Use use, std::vector<Option> own) {
  own.insert(
      own.end(),
      {use == Use::writing
           ? Option{"--push", "", "Fetch the branch first, and push it after",
                    setting(options_.uses_remote), false,
                    "If another job has pushed meanwhile, both records survive."}
           : Option{"--fetch", "", "Fetch the branch first", setting(options_.uses_remote)},
       {"--branch", "NAME", "Holds the figures (default: tallygrind-history)",
        into(options_.branch), false,
        "Give each compiler or machine its own, to keep their figures apart. Nothing is written to "
        "a branch that holds something else."},
       {"--remote", "NAME", "Default: origin", into(options_.remote)}});
  return {"History", std::move(own)};
}

void RevisionsCommand::take_carried(const std::filesystem::path& config_file) {
  try {
    if (const auto file = find_config(config_file)) {
      options_.recipe.carry = Recipe::load(*file).carry;
    }
  } catch (const Error& error) {
    print_message("warning", fmt::format("No files count as carried, since {}", error.what()));
  }
}

bool RevisionsCommand::take_recipe(const std::vector<std::string>& operands, std::size_t own,
                                   const std::filesystem::path& config_file) {
  require_operands(*this, operands, own);
  Recipe& recipe = options_.recipe;
  const bool is_from_config = operands.size() == own;
  if (const auto file = is_from_config || !build_ ? find_config(config_file) : std::nullopt) {
    const int rounds = recipe.rounds;
    (recipe = Recipe::load(*file)).rounds = rounds;
  } else {
    take_carried(config_file);
  }
  if (build_ || !is_from_config) recipe.file.reset();
  recipe.build = build_.value_or(recipe.build);
  recipe.program = std::filesystem::read_symlink("/proc/self/exe");
  std::vector<std::string>& words = recipe.measure;
  if (!is_from_config) {
    words.assign(operands.begin() + static_cast<std::ptrdiff_t>(own), operands.end());
  }
  if (words.empty()) {
    throw UsageError(
        fmt::format("{} needs a command to measure. Give it after --, or as `measure` in "
                    "tallygrind.toml, which `tallygrind init` writes.",
                    help().name));
  }
  if (words[0] == "tallygrind" && words.size() > 1) words.erase(words.begin());
  require_measuring(words);
  detail::catch_interrupts();
  return is_from_config;
}

}  // namespace tallygrind::cli
