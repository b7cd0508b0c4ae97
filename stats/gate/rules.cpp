#include "stats/gate/rules.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tallygrind/error.hpp>

#include "stats/profile/rewrite.hpp"
#include "stats/result/names.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/spelling.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

constexpr std::array kind_names{
    "regression",        "failed",       "missing",          "added",
    "unstable",          "inconclusive", "missing_baseline", "nothing_to_compare",
    "unmatched_pattern", "incomplete",   "broken_base"};

/// Breaks where either does.
Limit stricter(const Limit& a, const Limit& b) {
  const auto least = [](std::optional<double> x, std::optional<double> y) {
    return x && y ? std::min(x, y) : std::max(x, y);
  };
  return {least(a.percent, b.percent), least(a.absolute, b.absolute)};
}

Rule combined(const std::vector<Rule>& rules, const std::function<bool(const Rule&)>& applies,
              const std::string& main_event) {
  Rule all{.time = Limit()};
  for (Rule rule : rules) {
    if (!applies(rule)) continue;
    if (const auto named = rule.events.extract(std::string(instructions_event))) {
      rule.limit = stricter(rule.limit.value_or(Limit()), named.mapped());
    }
    if (rule.limit) {
      all.limit = rule.limit;
      all.events.erase(main_event);
    }
    if (rule.time) all.time = rule.time;
    if (rule.judge_layout) all.judge_layout = rule.judge_layout;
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

std::vector<std::string> allowable_names() { return {kind_names.begin() + 1, kind_names.end()}; }

Finding::Kind parse_allowance(std::string_view name) {
  const std::vector<std::string> allowable = allowable_names();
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

double tolerance(const Limit& limit, const Change& change) {
  return std::min(limit.percent ? *limit.percent / 100 * std::abs(change.before) : HUGE_VAL,
                  limit.absolute.value_or(HUGE_VAL));
}

bool exceeds(const Change& change, const Limit& limit) {
  // A rise of exactly the limit passes, however the last bit was rounded.
  return change.delta > tolerance(limit, change) * (1 + 1e-13);
}

bool allows(const Rule& rule, Finding::Kind kind) {
  return std::ranges::count(rule.allow, kind) != 0;
}

// Sections once matched whole names only. A configuration that passed then has either such a match
// or leave to have none, and must keep its verdicts.
Rules::Rules(const GateConfig& config, const std::vector<std::string>& names)
    : rules_(config.rules) {
  const bool may_all_miss = allows(general(), Finding::Kind::unmatched_pattern);
  for (const Rule& rule : rules_) {
    const auto is_whole = [&](const std::string& name) {
      return part_named(rule.match, name) == name;
    };
    if (may_all_miss || allows(rule, Finding::Kind::unmatched_pattern) ||
        std::ranges::any_of(names, is_whole)) {
      exact_.insert(rule.match);
    }
  }
}

bool Rules::applies(const Rule& rule, std::string_view name) const {
  const std::optional<std::string_view> part = part_named(rule.match, name);
  return part == name || (part && !exact_.contains(rule.match));
}

Rule Rules::of(const Benchmark& benchmark) const {
  return combined(
      rules_, [&](const Rule& rule) { return applies(rule, benchmark.info.name); },
      benchmark.counts ? benchmark.counts->main_event() : "");
}

Rule Rules::general() const {
  return combined(rules_, [](const Rule& rule) { return rule.match == "*"; }, "");
}

void warn_of_unused_limits(Comparison& comparison, const GateConfig& config) {
  const auto has_limit = [](const Rule& rule) {
    return rule.limit || rule.time || !rule.events.empty() || !rule.functions.empty();
  };
  if (std::ranges::none_of(config.rules, has_limit)) return;
  comparison.warnings.push_back(fmt::format(
      "This was not a gate: a limit is configured, but was not applied. To gate, use {}.",
      comparison.revisions ? "--check" : "`tallygrind check`"));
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
