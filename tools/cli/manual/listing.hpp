#pragma once

#include <map>
#include <string_view>

#include "tools/cli/command.hpp"

/// All that is made from the description of the commands, beside their --help.
namespace tallygrind::cli {

/// A command as the manual has it: without the unlisted options. For reading only.
struct ListedCommand {
  Help help;
  std::vector<OptionGroup> groups;

  /// The first line of the summary.
  std::string headline() const;
  std::vector<Option> options() const;
};

using Listing = std::vector<ListedCommand>;
Listing listing_of(const Subcommands& commands);

/// A word of a command's name, with what it does.
struct CommandWord {
  std::string word;
  std::string headline;
};
/// By the words before them: none, or "history".
std::map<std::string, std::vector<CommandWord>> command_words(const Listing& listing);

std::string bash_completion(const Listing& listing);
std::string zsh_completion(const Listing& listing);
std::string fish_completion(const Listing& listing);

std::string markdown_reference(const Listing& listing);
/// `date` is as in 2030-01-31.
std::string man_page(const Listing& listing, std::string_view version, std::string_view date);

}  // namespace tallygrind::cli
