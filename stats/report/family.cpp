#include "stats/report/family.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// Up to where its parameters begin. A fixture's or a section's name has slashes too.
std::string name_without_parameters(const Info& info) {
  if (info.parameters.empty()) return info.name;
  if (!info.named) return "snippet";  // Statements that differ may be the cells of one table.
  if (contains(info.name, ".py::")) {
    return info.name.substr(0, info.name.find('[', info.name.find(".py::")));
  }
  const auto& [name, value] = info.parameters[0];
  std::size_t end = std::string::npos;
  for (const std::string& start : {name + "=", name + ":", std::string()}) {
    end = std::min(end, info.name.find(fmt::format("/{}{}", start, value)));
  }
  return info.name.substr(0, end == std::string::npos ? info.name.find('/') : end);
}

Parameters with_name(const Info& info) {
  Parameters all = info.parameters;
  if (std::ranges::count(all, "name", &Parameters::value_type::first) == 0) {
    all.emplace(all.begin(), "name", name_without_parameters(info));
  }
  return all;
}

}  // namespace

Parameters parameters_of(const Benchmark& benchmark) { return with_name(benchmark.info); }

Parameters parameters_of(const BenchmarkDiff& diff) {
  return with_name({.name = diff.name, .named = diff.named, .parameters = diff.parameters});
}

std::optional<std::string> take_parameter(Parameters& parameters, const std::string& name) {
  const auto found = std::ranges::find(parameters, name, &Parameters::value_type::first);
  if (found == parameters.end()) return std::nullopt;
  std::string value = found->second;
  parameters.erase(found);
  return value;
}

std::string family_title(const Parameters& parameters) {
  std::vector<std::string> parts;
  parts.reserve(parameters.size());
  for (const auto& [name, value] : parameters) {
    parts.push_back(name == "name" ? value : fmt::format("{}={}", name, value));
  }
  return join(parts, "/");
}

}  // namespace tallygrind::detail
