#include "tools/cli/values.hpp"

#include <algorithm>
#include <cmath>

#include "stats/text/spelling.hpp"

namespace tallygrind::cli {
namespace {

double parse_real(const std::string& text) {
  if (const std::optional<double> value = detail::parse_number(text)) return *value;
  throw UsageError(fmt::format("\"{}\" is not a number.", text));
}

}  // namespace

std::int64_t parse_count(const std::string& text, std::int64_t highest) {
  // Through a double, so that 1e6 works.
  const double value = detail::parse_number(text).value_or(-1);
  const double limit = std::min(static_cast<double>(highest), 1e15);
  if (value < 0 || value != std::floor(value)) {
    throw UsageError(fmt::format("\"{}\" is not a whole number of 0 or more.", text));
  }
  if (value > limit) throw UsageError(fmt::format("{} is too large.", text));
  return static_cast<std::int64_t>(value);
}

std::vector<std::string> values_of(const Option& option) {
  const auto* const offer = option.take.target<Offering>();
  return offer != nullptr ? offer->values : std::vector<std::string>();
}

std::string long_name(const Option& option) {
  return option.names.substr(option.names.find(',') + 1);
}

std::size_t index_among(const std::vector<std::string>& names, const std::string& text) {
  const auto found = std::ranges::find(names, text);
  if (found == names.end()) {
    throw UsageError(fmt::format("\"{}\" is not one of {}.{}", text, detail::join(names, ", "),
                                 detail::did_you_mean(text, names)));
  }
  return static_cast<std::size_t>(found - names.begin());
}

Take into(std::string& target) {
  return [&target](const std::string& text) { target = text; };
}

Take into(std::filesystem::path& target) {
  return [&target](const std::string& text) {
    if (text.empty()) throw UsageError("the path is empty.");
    target = text;
  };
}

Take into(double& target) {
  return [&target](const std::string& text) { target = parse_real(text); };
}

Take into(std::optional<double>& target) {
  return [&target](const std::string& text) { target = parse_real(text); };
}

Take into(std::optional<std::int64_t>& target) {
  return [&target](const std::string& text) { target = parse_count(text, INT64_MAX); };
}

Take into(std::vector<std::string>& target) {
  return [&target](const std::string& text) { target.push_back(text); };
}

Take appending(std::string& target, const char* separator) {
  return [&target, separator](const std::string& text) {
    target.append(target.empty() ? "" : separator).append(text);
  };
}

Take setting(bool& target, bool value) {
  return [&target, value](const std::string& /*none*/) { target = value; };
}

void require_operands(const Subcommand& command, const std::vector<std::string>& operands,
                      std::size_t fewest, std::size_t most) {
  const Help help = command.help();
  if (operands.size() < fewest) {
    throw UsageError(fmt::format("{} needs {}.", help.name, help.operands));
  }
  if (operands.size() > most) {
    throw UsageError(fmt::format(
        "unexpected argument \"{}\". Put quotes around a value that has spaces.", operands[most]));
  }
}

}  // namespace tallygrind::cli
