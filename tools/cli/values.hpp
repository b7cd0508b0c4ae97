#pragma once

#include <fmt/format.h>

#include <concepts>
#include <filesystem>
#include <optional>
#include <tallygrind/error.hpp>

#include "stats/text/strings.hpp"
#include "tools/cli/command.hpp"

/// Ways for an `Option` to take its value.
namespace tallygrind::cli {

using Take = std::function<void(const std::string&)>;

std::int64_t parse_count(const std::string& text, std::int64_t highest);

Take into(std::string& target);
Take into(std::filesystem::path& target);
Take into(double& target);
Take into(std::optional<double>& target);
Take into(std::optional<std::int64_t>& target);
Take into(std::vector<std::string>& target);
/// Joins the values of a repeated option.
Take appending(std::string& target, const char* separator);
Take setting(bool& target, bool value = true);

template <std::integral Integer>
Take into(Integer& target) {
  constexpr std::int64_t highest = sizeof(Integer) < 8 ? INT32_MAX : INT64_MAX;
  return [&target](const std::string& text) {
    target = static_cast<Integer>(parse_count(text, highest));
  };
}

template <typename Value>
using Choices = std::vector<std::pair<std::string, Value>>;

template <typename Value>
std::vector<std::string> names_of(const Choices<Value>& choices) {
  std::vector<std::string> names;
  names.reserve(choices.size());
  for (const auto& choice : choices) names.push_back(choice.first);
  return names;
}

/// A `Take` with `values` for the shells to complete. After a value that ends in "=", they
/// complete a file's name.
struct Offering {
  std::vector<std::string> values;
  Take take;

  void operator()(const std::string& text) const { take(text); }
};

/// None unless the option's `take` is an `Offering`.
std::vector<std::string> values_of(const Option& option);
/// Such as "--number".
std::string long_name(const Option& option);

/// Throws `UsageError` if `text` is none of `names`.
std::size_t index_among(const std::vector<std::string>& names, const std::string& text);

template <typename Value, typename Target>
Offering one_of(Target& target, const Choices<Value>& choices) {
  return {names_of(choices), [&target, choices](const std::string& text) {
            target = choices[index_among(names_of(choices), text)].second;
          }};
}

/// Throws `UsageError` unless there are `fewest` to `most` operands.
void require_operands(const Subcommand& command, const std::vector<std::string>& operands,
                      std::size_t fewest, std::size_t most = SIZE_MAX);

}  // namespace tallygrind::cli
