#include "stats/gate/rules.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tallygrind/error.hpp>

#include "stats/profile/rewrite.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/spelling.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

constexpr std::array kind_names{
    "regression",        "failed",       "missing",          "added",
    "unstable",          "inconclusive", "missing_baseline", "nothing_to_compare",
    "unmatched_pattern", "incomplete"};

/// Breaks where either does.
Limit stricter(const Limit& a, const Limit& b) {
  const auto least = [](std::optional<double> x, std::optional<double> y) {
    return x && y ? std::min(x, y) : std::max(x, y);
  };
  return {least(a.percent, b.percent), least(a.absolute, b.absolute)};
}

Rule combined(const GateConfig& config, const std::function<bool(const Rule&)>& applies,
              const std::string& main_event) {
  Rule all{.time = Limit()};
  for (Rule rule : config.rules) {
    if (!applies(rule)) continue;
    if (const auto named = rule.events.extract(std::string(instructions_event))) {
      rule.limit = stricter(rule.limit.value_or(Limit()), named.mapped());
    }
    if (rule.limit) {
      all.limit = rule.limit;
      all.events.erase(main_event);
    }
    if (rule.time) all.time = rule.time;
    for (const auto& [event, limit] : rule.events) all.events[event] = limit;
    for (const auto& [pattern, limit] : rule.functions) all.functions[pattern] = limit;
    append(all.noise, rule.noise);
    all.allow.insert(all.allow.end(), rule.allow.begin(), rule.allow.end());
  }
  return all;
}

}  // namespace

std::string_view kind_name(Finding::Kind kind) {
  return kind_names.at(static_cast<std::size_t>(kind));
}

Finding::Kind parse_allowance(std::string_view name) {
  const std::vector<std::string> allowable(kind_names.begin() + 1, kind_names.end());
  const auto found = std::ranges::find(allowable, replace_all(name, "-", "_"));
  if (found != allowable.end()) return static_cast<Finding::Kind>(1 + (found - allowable.begin()));
  throw UsageError(fmt::format("\"{}\" is not one of {}.{}", name, join(allowable, ", "),
                               did_you_mean(name, allowable)));
}

void add_to_limit(Limit& limit, const Limit& part) {
  if ((limit.percent && part.percent) || (limit.absolute && part.absolute) ||
      (limit.is_set() && !part.is_set())) {
    throw UsageError("a limit has one percentage and one amount at most.");
  }
  if (part.percent) limit.percent = part.percent;
  if (part.absolute) limit.absolute = part.absolute;
}

std::string limit_text(const Limit& limit) {
  std::vector<std::string> parts;
  if (limit.percent) parts.push_back(amount(*limit.percent) + "%");
  if (limit.absolute) parts.push_back(amount(*limit.absolute));
  return join(parts, " and ");
}

bool exceeds(const Change& change, const Limit& limit) {
  // A rise of exactly the limit passes, however the last bit was rounded.
  const auto over = [&](double allowed) { return change.delta > allowed * (1 + 1e-13); };
  return (limit.percent && over(*limit.percent / 100 * std::abs(change.before))) ||
         (limit.absolute && over(*limit.absolute));
}

Rule rule_for(const GateConfig& config, const Benchmark& benchmark) {
  return combined(
      config, [&](const Rule& rule) { return glob_match(rule.match, benchmark.info.name); },
      benchmark.counts ? benchmark.counts->main_event() : "");
}

Rule general_rule(const GateConfig& config) {
  return combined(config, [](const Rule& rule) { return rule.match == "*"; }, "");
}

}  // namespace tallygrind::detail

namespace tallygrind {

Limit Limit::parse(std::string_view text) {
  std::string_view number = detail::trim(text);
  if (number == "none") return {};
  const bool is_relative = number.ends_with('%');
  if (is_relative) number = detail::trim(number.substr(0, number.size() - 1));
  detail::consume(number, "+");
  const double value = detail::parse_number(number).value_or(-1);
  if (value < 0) {
    throw UsageError(fmt::format(
        "\"{}\" is not a limit. Give a percentage (2.5%), an amount per iteration (50), or none.",
        text));
  }
  return is_relative ? Limit{.percent = value} : Limit{.absolute = value};
}

}  // namespace tallygrind
