#include "harness/google_benchmark/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tallygrind/error.hpp>

#include "harness/google_benchmark/records.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::google_benchmark {

using namespace detail;

std::string Instance::name() const {
  std::vector<std::string> parts{family, arguments};
  parts.insert(parts.end(), options.begin(), options.end());
  std::erase(parts, "");
  return join(parts, "/");
}

std::optional<std::string_view> Instance::option(std::string_view start) const {
  for (std::string_view text : options) {
    if (consume(text, start)) return text;
  }
  return std::nullopt;
}

bool Instance::has_manual_time() const {
  return option("manual_time") || option("process_time/manual_time");
}

std::vector<std::pair<std::string, std::string>> Instance::parameters() const {
  std::vector<std::pair<std::string, std::string>> of_options;
  for (const std::string& text : options) {
    const std::size_t colon = text.find(':');
    of_options.emplace_back(colon == std::string::npos ? "timer" : text.substr(0, colon),
                            text.substr(colon + 1));
  }
  std::vector<std::pair<std::string, std::string>> all;
  const auto is_taken = [&](const std::string& name) {
    const auto has_it = [&](const auto& parameter) { return parameter.first == name; };
    return name.empty() || std::ranges::any_of(all, has_it) ||
           std::ranges::any_of(of_options, has_it);
  };
  int unnamed = 0;
  std::string argument;
  for (const std::string_view piece : split(arguments, "/")) {
    argument += piece;
    const std::size_t colon = argument.rfind(':');
    const std::string value = argument.substr(colon + 1);
    if (!parse_integer(value)) {
      argument += '/';  // It was in the argument's name.
      continue;
    }
    std::string name = colon == std::string::npos ? "" : argument.substr(0, colon);
    while (is_taken(name)) name = fmt::format("arg{}", unnamed++);
    all.emplace_back(name, value);
    argument.clear();
  }
  all.insert(all.end(), of_options.begin(), of_options.end());
  return all;
}

std::vector<Instance> instances_in(const ChildStatus& listing) {
  std::vector<Instance> instances;
  int round = -1;
  std::size_t filtered = 0;
  for (const auto& [key, value] : listing.records()) {
    if (key == round_key) ++round;
    if (key == filtered_key) ++filtered;
    if (key == family_key) instances.push_back({.family = value, .round = round});
    if (key == arguments_key) instances.back().arguments = value;
    if (key == option_key) instances.back().options.push_back(value);
  }
  if (filtered < instances.size()) {
    throw Error(
        "the cases cannot be chosen, because -flto has inlined Google Benchmark into the program. "
        "Build that library without -flto.");
  }
  std::map<std::pair<int, std::string>, int> twins;
  for (Instance& instance : instances) instance.twin = twins[{instance.round, instance.name()}]++;
  for (Instance& instance : instances) instance.twins = twins[{instance.round, instance.name()}];
  return instances;
}

}  // namespace tallygrind::google_benchmark
