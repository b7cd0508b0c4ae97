#include "tools/cli/parser.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <tallygrind/error.hpp>

#include "stats/text/printable.hpp"
#include "stats/text/spelling.hpp"
#include "stats/text/strings.hpp"
#include "tools/cli/console.hpp"

namespace tallygrind::cli {
namespace {

using Words = std::vector<std::string>;

std::string help_text(const Help& help, const std::vector<OptionGroup>& groups) {
  constexpr std::size_t column = 26;
  constexpr std::size_t width = 80;
  std::string text;
  for (const std::string_view line : detail::split_lines(help.summary)) {
    text += detail::wrapped("", line, 0, width);
  }
  text += fmt::format("\nUsage: tallygrind {} [OPTIONS] {}", help.name, help.operands);
  text = std::string(detail::trim(text)) + "\n";
  for (const OptionGroup& group : groups) {
    text += fmt::format("\n{}:\n", group.title);
    for (const Option& option : group.options) {
      const std::string usage =
          fmt::format("  {} {}", detail::replace_all(option.names, ",", ", "), option.placeholder);
      text += detail::wrapped(fmt::format("{:{}} ", usage, column), option.help, column + 1, width);
    }
  }
  return text + "\nExample:\n" + detail::indented(help.example, "  ");
}

void declare(CLI::App& app, const Option& option) {
  const auto take = [&option](const std::string& value) {
    try {
      option.take(value);
    } catch (const UsageError& error) {
      throw UsageError(
          fmt::format("{}: {}", option.names.substr(option.names.find(',') + 1), error.what()));
    }
  };
  if (option.placeholder.empty()) {
    app.add_flag_callback(option.names, [take] { take(""); });
    return;
  }
  const auto take_each = [take](const CLI::results_t& values) {
    std::ranges::for_each(values, take);
    return true;
  };
  app.add_option(option.names, CLI::callback_t(take_each))
      ->multi_option_policy(option.repeatable ? CLI::MultiOptionPolicy::TakeAll
                                              : CLI::MultiOptionPolicy::Throw);
}

/// In the reverse order that CLI11 wants. It would give "--cxxflags=" the next word as its value.
Words for_cli11(Words::const_iterator begin, Words::const_iterator end, const Words& known) {
  Words words;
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

std::optional<Words> parse(Subcommand& command, const Words& words) {
  const std::vector<OptionGroup> groups = command.options();
  CLI::App app;
  app.allow_extras();
  Words known{"--help"};
  for (const OptionGroup& group : groups) {
    for (const Option& option : group.options) {
      declare(app, option);
      for (const std::string_view name : detail::split(option.names, ",")) known.emplace_back(name);
    }
  }
  const auto separator = std::ranges::find(words, "--");
  try {
    app.parse(for_cli11(words.begin(), separator, known));
  } catch (const CLI::CallForHelp&) {
    print(help_text(command.help(), groups));
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  Words operands = app.remaining();
  for (const std::string& operand : operands) {
    if (operand.size() < 2 || !operand.starts_with('-')) continue;
    const std::string suggestion =
        detail::did_you_mean(operand.substr(0, operand.find('=')), known);
    throw UsageError(fmt::format(
        "there is no option {}.{}", operand,
        suggestion.empty() ? " If it is not meant as one, put it last, after --." : suggestion));
  }
  if (separator != words.end()) operands.insert(operands.end(), separator + 1, words.end());
  return operands;
}

}  // namespace tallygrind::cli
