#include "tools/cli/parser.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <tallygrind/error.hpp>

#include "stats/text/printable.hpp"
#include "stats/text/spelling.hpp"
#include "stats/text/strings.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/manual/listing.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

constexpr std::size_t help_column = 27;
constexpr std::size_t help_width = 80;

/// CLI11 indents the lines of a description, but does not break it into any.
std::string broken(std::string_view text, std::size_t indent) {
  std::string lines;
  for (const std::string_view line : detail::split_lines(text)) {
    lines += detail::wrapped("", line, 0, help_width - indent);
  }
  return std::string(detail::trim(lines));
}

/// Leaves out what CLI11 knows of types and counts, since the options check their own values.
class HelpFormatter : public CLI::Formatter {
 public:
  explicit HelpFormatter(std::string operands) : operands_(std::move(operands)) {
    column_width(help_column);
  }

  std::string make_usage(const CLI::App* /*app*/, std::string name) const override {
    return fmt::format("\nUsage: {}\n", detail::trim(name + " " + operands_));
  }
  std::string make_option_opts(const CLI::Option* option) const override {
    return " " + option->get_type_name();
  }

 private:
  std::string operands_;
};

CLI::Option* declare(CLI::App& app, const Option& option) {
  const auto take = [&option](const std::string& value) {
    try {
      option.take(value);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}: {}", long_name(option), error.what()));
    }
  };
  if (option.placeholder.empty()) return app.add_flag_callback(option.names, [take] { take(""); });
  const auto take_each = [take](const CLI::results_t& values) {
    std::ranges::for_each(values, take);
    return true;
  };
  return app.add_option(option.names, CLI::callback_t(take_each))
      ->type_name(option.placeholder)
      ->multi_option_policy(option.repeatable ? CLI::MultiOptionPolicy::TakeAll
                                              : CLI::MultiOptionPolicy::Throw);
}

/// In the reverse order that CLI11 wants. It would give "--cxxflags=" the next word as its value.
std::vector<std::string> for_cli11(std::vector<std::string>::const_iterator begin,
                                   std::vector<std::string>::const_iterator end,
                                   const std::vector<std::string>& known) {
  std::vector<std::string> words;
  for (; begin != end; ++begin) {
    const std::string name = begin->substr(0, begin->size() - 1);
    if (begin->ends_with('=') && std::ranges::count(known, name) != 0) {
      words.insert(words.end(), {name, ""});
    } else {
      words.push_back(*begin);
    }
  }
  return {words.rbegin(), words.rend()};
}

}  // namespace

std::string overview(const Subcommands& commands) {
  CLI::App app("Count the instructions of a piece of code, exactly and repeatably.", "tallygrind");
  app.formatter(std::make_shared<HelpFormatter>("COMMAND [OPTIONS]"));
  app.get_formatter()->column_width(17);
  app.get_help_ptr()->group("");
  for (const ListedCommand& command : listing_of(commands)) {
    // Named afterwards, since a name with a space would be refused.
    app.add_subcommand("", command.headline())->name(command.help.name)->group("Commands");
  }
  app.footer(
      "\nExit status: 0 fine, 1 a measurement or input failed, 2 wrong usage,\n"
      "3 the gate found a regression.\n"
      "`tallygrind COMMAND --help` lists its options, and `man tallygrind` explains\n"
      "them. For example:\n"
      "  tallygrind count 'delete new volatile int;' --cxxflags -O0\n"
      "  tallygrind history show");
  return app.help();
}

std::string flags_for(const Error& error, Subcommand& command) {
  static const std::map<std::string, std::string> renamed{
      {"input", "stdin"}, {"filters", "filter"}, {"regions false", "whole"}};
  std::vector<std::string> known;
  for (const OptionGroup& group : command.options()) {
    for (const Option& option : group.options) {
      known.push_back(long_name(option));
    }
  }
  std::vector<std::string> flags;
  for (const std::string& field : error.options()) {
    if (field == "arguments") flags.emplace_back("-- ARGS");
    const std::string flag =
        "--" + (renamed.contains(field) ? renamed.at(field) : detail::replace_all(field, "_", "-"));
    if (std::ranges::count(known, flag.substr(0, flag.find(' '))) != 0) flags.push_back(flag);
  }
  return detail::join(flags, ", ");
}

std::optional<std::vector<std::string>> parse(Subcommand& command,
                                              const std::vector<std::string>& words) {
  const std::vector<OptionGroup> groups = command.options();
  const Help help = command.help();
  CLI::App app(broken(help.summary, 0), "tallygrind " + help.name);
  app.formatter(std::make_shared<HelpFormatter>("[OPTIONS] " + help.operands));
  app.footer("\nExample:\n  " + detail::replace_all(help.example, "\n", "\n  "));
  app.get_help_ptr()->group("");
  app.allow_extras();
  std::vector<std::string> known{"--help"};
  for (const OptionGroup& group : groups) {
    for (const Option& option : group.options) {
      // CLI11's help leaves out the group without a title.
      declare(app, option)
          ->group(option.unlisted ? "" : group.title)
          ->description(broken(option.help, help_column));
      if (option.unlisted) continue;
      for (const std::string_view name : detail::split(option.names, ",")) known.emplace_back(name);
    }
  }
  const auto separator = std::ranges::find(words, "--");
  try {
    app.parse(for_cli11(words.begin(), separator, known));
  } catch (const CLI::CallForHelp&) {
    print(app.help());
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  std::vector<std::string> operands = app.remaining();
  for (const std::string& operand : operands) {
    if (operand.size() < 2 || !operand.starts_with('-')) continue;
    const std::string suggestion =
        detail::did_you_mean(operand.substr(0, operand.find('=')), known);
    throw UsageError(fmt::format(
        "there is no option {}.{}", operand,
        suggestion.empty() ? " If it is not meant as one, put it last, after --." : suggestion));
  }
  return command.operands_from(std::move(operands),
                               {separator + (separator == words.end() ? 0 : 1), words.end()});
}

}  // namespace tallygrind::cli
