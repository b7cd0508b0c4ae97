#include "stats/report/accepting_lines.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "stats/gate/acceptance.hpp"
#include "stats/result/names.hpp"

namespace tallygrind::detail {
namespace {

using Terms = std::vector<Acceptance::Term>;

/// In a list, a name without a bound would take that of the next, so those have lines of their own.
std::vector<std::string> packed(Terms terms) {
  constexpr std::size_t width = 110;
  std::ranges::stable_partition(terms, [](const auto& term) { return term.bounds.has_value(); });
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const std::string text = term_text(terms[i].pattern, terms[i].bounds);
    if (i != 0 && terms[i].bounds.has_value() == terms[i - 1].bounds.has_value() &&
        lines.back().size() + text.size() < width) {
      lines.back() += ", " + text;
    } else {
      lines.push_back(fmt::format("{}: {}", accepting_trailer, text));
    }
  }
  return lines;
}

void widen(Bounds& bounds, const Bounds& others) {
  for (const auto& [event, other] : others) {
    Limit& bound = bounds[event];
    bound = {std::max(bound.percent, other.percent), std::max(bound.absolute, other.absolute)};
  }
}

/// Joins the terms for which `pattern_of` gives the same. Nothing if their bounds cannot be joined.
template <typename PatternOf>
std::optional<Terms> joined(const Terms& terms, PatternOf pattern_of) {
  Terms all;
  std::map<std::string, std::size_t> places;
  for (const Acceptance::Term& term : terms) {
    const auto [place, is_new] = places.emplace(pattern_of(term.pattern), all.size());
    if (is_new) {
      all.push_back(term);
      continue;
    }
    auto& [pattern, bounds] = all[place->second];
    pattern = place->first;
    if (bounds && term.bounds) {
      widen(*bounds, *term.bounds);
    } else if (bounds || term.bounds || pattern == "*") {
      return std::nullopt;
    }
  }
  const auto is_of_two_kinds = [](const Acceptance::Term& term) {
    return std::ranges::any_of(term.bounds.value_or(Bounds()), [](const auto& bound) {
      return bound.second.percent && bound.second.absolute;
    });
  };
  return std::ranges::any_of(all, is_of_two_kinds) ? std::nullopt : std::optional(std::move(all));
}

}  // namespace

AcceptingLines accepting_lines(const Comparison& comparison, std::size_t most) {
  Terms terms;
  for (const BenchmarkDiff& diff : comparison.benchmarks) {
    if (diff.acceptance.empty()) continue;
    terms.push_back(
        Acceptance({}, diff.acceptance.substr(std::string_view(accepting_trailer).size() + 2))
            .terms.at(0));
  }
  AcceptingLines exact{packed(terms)};
  if (exact.lines.size() <= most) return exact;
  const auto family = [](const std::string& name) {
    return name.substr(0, name.find_first_of(case_openers, name.rfind("::") + 1));
  };
  const auto everything = [](const std::string& /*name*/) { return std::string("*"); };
  for (const std::optional<Terms>& fewer : {joined(terms, family), joined(terms, everything)}) {
    if (fewer && packed(*fewer).size() <= most) return {packed(*fewer), true};
  }
  return exact;
}

}  // namespace tallygrind::detail
