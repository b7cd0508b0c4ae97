#include "tools/cli/manual/listing.hpp"

#include "stats/text/strings.hpp"

namespace tallygrind::cli {

std::string ListedCommand::headline() const {
  return help.summary.substr(0, help.summary.find('\n'));
}

std::vector<Option> ListedCommand::options() const {
  std::vector<Option> all;
  for (const OptionGroup& group : groups) {
    all.insert(all.end(), group.options.begin(), group.options.end());
  }
  return all;
}

Listing listing_of(const Subcommands& commands) {
  Listing listing;
  for (const auto& command : commands) {
    if (command->help().unlisted) continue;
    listing.push_back({command->help(), command->options()});
    for (OptionGroup& group : listing.back().groups) {
      std::erase_if(group.options, [](const Option& option) { return option.unlisted; });
    }
  }
  return listing;
}

std::map<std::string, std::vector<CommandWord>> command_words(const Listing& listing) {
  std::map<std::string, std::vector<CommandWord>> words;
  for (const ListedCommand& command : listing) {
    const std::vector<std::string_view> name = detail::split(command.help.name);
    const std::string family(name.size() > 1 ? name[0] : "");
    if (!family.empty() && !words.contains(family)) {
      words[""].push_back({family, "Keep figures across commits."});
    }
    words[family].push_back({std::string(name.back()), command.headline()});
  }
  return words;
}

}  // namespace tallygrind::cli
