#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <tallygrind/error.hpp>
#include <tallygrind/python_service.hpp>

#include "stats/text/spelling.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/manual/listing.hpp"
#include "tools/cli/parser.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {

Subcommands all_subcommands() {
  Subcommands commands;
  for (const auto make :
       {init_command,         count_command,        time_command,          run_command,
        exec_command,         sass_command,         show_command,          diff_command,
        annotate_command,     check_command,        table_command,         merge_command,
        revs_command,         builds_command,       bisect_command,        history_add_command,
        history_fill_command, history_show_command, history_check_command, doctor_command,
        completion_command}) {
    commands.push_back(make());
  }
  return commands;
}

namespace {

/// `chosen` becomes the command, once that is known.
Exit dispatch(std::vector<std::string> words, Subcommand*& chosen) {
  // Never destroyed: freeing a large result piece by piece takes a tenth as long as reading it.
  static const Subcommands& commands = *new Subcommands(all_subcommands());
  if (words.empty()) {
    print_aside(overview(commands));
    return Exit::usage;
  }
  if (words.size() > 1 && words[0] == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  if (words[0] == "history") {
    if (words.size() == 1) throw UsageError("history needs one of add, fill, show and check.");
    words[1].insert(0, words[1].starts_with('-') ? "" : "history ");
    words.erase(words.begin());
  }
  const std::string name = words[0];
  if (name == "--help" || name == "-h" || name == "help" || name == "--version") {
    print(name == "--version" ? "tallygrind " TALLYGRIND_VERSION "\n" : overview(commands));
    return Exit::fine;
  }
  if (words.size() == 1 && name == "--serve-python") {
    detail::serve_python_package();
    return Exit::fine;
  }
  if (words.size() == 2 && name == "--reference") {
    const Listing listing = listing_of(commands);
    print(index_among({"markdown", "man"}, words[1]) == 0
              ? markdown_reference(listing)
              : man_page(listing, TALLYGRIND_VERSION, TALLYGRIND_DATE));
    return Exit::fine;
  }
  std::vector<std::string> names;
  for (const auto& command : commands) {
    const Help help = command->help();
    if (!help.unlisted) names.push_back(help.name);
    if (help.name != name) continue;
    chosen = command.get();
    const auto operands = parse(*command, {words.begin() + 1, words.end()});
    return operands ? command->run(*operands) : Exit::fine;
  }
  throw UsageError(
      fmt::format("there is no command \"{}\".{}", name, detail::did_you_mean(name, names)));
}

/// Undoes what a caller may have left odd: children's statuses must reach us, a full file must be
/// an error and not a signal, and no file of ours may land on a closed standard descriptor.
void normalise_process() {
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  for (int descriptor = 0; descriptor <= STDERR_FILENO; ++descriptor) {
    if (::fcntl(descriptor, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
  }
}

/// The one place where errors become messages and exit statuses.
Exit run(std::vector<std::string> words) {
  Subcommand* chosen = nullptr;
  const auto explained = [&](const Error& error) {
    const std::string flags = chosen == nullptr ? "" : flags_for(error, *chosen);
    return error.what() + (flags.empty() ? "" : "\nOptions for this: " + flags);
  };
  try {
    normalise_process();
    return dispatch(std::move(words), chosen);
  } catch (const UsageError& error) {
    print_message("error", fmt::format("{}\nSee `tallygrind {}--help`.", explained(error),
                                       chosen == nullptr ? "" : chosen->help().name + " "));
    return Exit::usage;
  } catch (const Error& error) {
    print_message("error", explained(error));
  } catch (const std::bad_alloc&) {
    print_message("error", "out of memory.");
  } catch (const std::exception& error) {
    print_message("error", error.what());
  }
  return Exit::failed;
}

}  // namespace
}  // namespace tallygrind::cli

int main(int argc, char** argv) {
  return static_cast<int>(tallygrind::cli::run({argv + std::min(argc, 1), argv + argc}));
}
