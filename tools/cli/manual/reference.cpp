#include "tools/cli/manual/reference.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "stats/text/strings.hpp"

namespace tallygrind::cli {
namespace {

using Names = std::vector<std::string>;

/// One option, with all the commands that have it in a group of this title.
struct ReferenceEntry {
  std::string title;
  Option option;
  Names commands{};
  /// The commands by their help for it, which differs if the choices do.
  std::map<std::string, Names> helps{};

  bool is_shared() const { return commands.size() > 1; }
};

std::vector<ReferenceEntry> entries_of(const Listing& listing) {
  std::vector<ReferenceEntry> entries;
  for (const auto& [help, groups] : listing) {
    for (const OptionGroup& group : groups) {
      for (const Option& option : group.options) {
        auto entry = std::ranges::find_if(entries, [&](const ReferenceEntry& other) {
          return other.title == group.title && other.option.names == option.names &&
                 other.option.details == option.details &&
                 (!option.details.empty() || other.option.help == option.help);
        });
        if (entry == entries.end()) entry = entries.insert(entry, {group.title, option});
        entry->commands.push_back(help.name);
        entry->helps[option.help].push_back(help.name);
      }
    }
  }
  return entries;
}

bool is_among(const Names& names, const std::string& name) {
  return std::ranges::count(names, name) != 0;
}

/// As in "a, b and c".
std::string enumerated(Names names) {
  const std::string last = names.back();
  names.pop_back();
  return detail::join(names, ", ") + (names.empty() ? "" : " and ") + last;
}

std::string enumerated_as_code(Names names) {
  for (std::string& name : names) name = fmt::format("`{}`", name);
  return enumerated(names);
}

/// `readers` are the commands that the section is for.
std::string entry_text(const ReferenceEntry& entry, const Names& readers, const Markup& markup) {
  const Option& option = entry.option;
  std::string text;
  for (const auto& [help, commands] : entry.helps) {
    Names others = readers;
    std::erase_if(others,
                  [&users = commands](const std::string& name) { return is_among(users, name); });
    text += help + (help.ends_with('.') ? "" : ".");
    if (entry.helps.size() > 1 || others.size() >= commands.size()) {
      text += fmt::format(" (For {}.)", enumerated_as_code(commands));
    } else if (!others.empty()) {
      text += fmt::format(" (Not for {}.)", enumerated_as_code(others));
    }
    text += '\n';
  }
  text += option.details;
  const std::string usage =
      fmt::format("{} {}", detail::replace_all(option.names, ",", ", "), option.placeholder);
  return markup.option(
      fmt::format("`{}`{}", detail::trim(usage), option.repeatable ? " (repeatable)" : ""),
      detail::split(text, "\n"));
}

std::string command_text(const Help& help, const std::vector<ReferenceEntry>& entries,
                         const Markup& markup) {
  std::string text = markup.subsection(help.name, detail::replace_all(help.summary, "\n", " "));
  text += markup.code(
      detail::trim(fmt::format("tallygrind {} [OPTIONS] {}", help.name, help.operands)));
  for (const std::string_view paragraph : detail::split(help.details, "\n")) {
    text += markup.paragraph(paragraph);
  }
  text += markup.paragraph("For example:") + markup.code(help.example);
  Names shared;
  std::string own;
  for (const ReferenceEntry& entry : entries) {
    if (!is_among(entry.commands, help.name)) continue;
    if (entry.is_shared()) {
      detail::add_once(shared, markup.link(entry.title, entry.title + " options"));
    } else {
      own += entry_text(entry, entry.commands, markup);
    }
  }
  if (shared.empty()) return text + own;
  return text +
         markup.paragraph(fmt::format("It takes the shared {} options{}", enumerated(shared),
                                      own.empty() ? "." : ", and these:")) +
         own;
}

}  // namespace

std::string reference(const Listing& listing, const Markup& markup) {
  std::vector<ReferenceEntry> entries = entries_of(listing);
  std::string text = markup.section("Commands");
  for (const ListedCommand& command : listing) text += command_text(command.help, entries, markup);

  text += markup.section("Shared options");
  std::erase_if(entries, [](const ReferenceEntry& entry) { return !entry.is_shared(); });
  Names titles;
  std::map<std::string, Names> readers;
  for (const ReferenceEntry& entry : entries) {
    detail::add_once(titles, entry.title);
    for (const std::string& command : entry.commands) {
      detail::add_once(readers[entry.title], command);
    }
  }
  for (const std::string& title : titles) {
    text += markup.subsection(title + " options",
                              fmt::format("These are for {}.", enumerated_as_code(readers[title])));
    for (const ReferenceEntry& entry : entries) {
      if (entry.title == title) text += entry_text(entry, readers[title], markup);
    }
  }

  return text + markup.section("Exit status") +
         markup.option("`0`", {"All is well, though there may be warnings on standard error."}) +
         markup.option("`1`", {"A measurement or an input failed, or the gate could not judge."}) +
         markup.option("`2`", {"The command line is wrong."}) +
         markup.option("`3`", {"The gate found a regression."});
}

}  // namespace tallygrind::cli
