#include "stats/gate/accepting.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "stats/gate/rules.hpp"

namespace tallygrind::detail {
namespace {

bool needs_acceptance(const Finding& finding) {
  using enum Finding::Kind;
  return !finding.allowed &&
         (finding.kind == regression || finding.kind == added || finding.kind == missing);
}

/// To two digits, or from 100 on to a whole number.
double rounded_up(double value) {
  if (value <= 0) return 0;
  const double scale = std::pow(10, std::max(1 - std::floor(std::log10(value)), 0.0));
  return std::ceil(value * scale * (1 - 1e-14)) / scale;
}

/// What must be granted on top of `credit` to cover the findings: empty if they are covered, and
/// nothing if a bound cannot do it.
std::optional<Bounds> lacking_bounds(const BenchmarkDiff& diff, const Credit& credit) {
  Bounds lacking;
  for (const Finding& finding : diff.findings) {
    if (!needs_acceptance(finding)) continue;
    if (!finding.rise) return std::nullopt;
    const auto& [event, rise, tolerated] = *finding.rise;
    double granted = event.empty() ? credit.drift : 0;
    bool is_bounded = false;
    for (const auto& [acceptance, term] : credit.grants) {
      if (!term->bounds || !term->bounds->contains(event)) continue;
      const Limit& bound = term->bounds->at(event);
      granted += bound.absolute.value_or(0) +
                 bound.percent.value_or(0) / 100 * std::abs(rise.before + granted);
      is_bounded = true;
    }
    if (credit.margin == Margin::limit) granted += tolerated;
    if (is_bounded && !exceeds(rise, {.absolute = granted})) continue;
    // The next run's time will be another, so the line must cover all that it may well be.
    const double needed = event == "time" && diff.time ? diff.time->high * rise.before : rise.delta;
    const double base = std::abs(rise.before + granted);
    std::optional<double>& bound = base > 0 ? lacking[event].percent : lacking[event].absolute;
    bound =
        std::max(bound.value_or(0), rounded_up((needed - granted) * (base > 0 ? 100 / base : 1)));
  }
  return lacking;
}

/// How `diff` fares against an accepted cost, unless that had no sound figures for it.
std::optional<BenchmarkDiff> judged_since(const BenchmarkDiff& diff, const Comparison& since) {
  const auto found = std::ranges::find(since.benchmarks, diff.name, &BenchmarkDiff::name);
  if (found == since.benchmarks.end()) return BenchmarkDiff();
  for (const Finding& finding : found->findings) {
    if (finding.kind != Finding::Kind::regression &&
        std::ranges::count(diff.findings, finding.kind, &Finding::kind) == 0) {
      return std::nullopt;
    }
  }
  return *found;
}

std::string commit_text(const Acceptance& acceptance) {
  return fmt::format("{} ({})", acceptance.commit.id.substr(0, 10), acceptance.commit.subject);
}

}  // namespace

void accept(BenchmarkDiff& diff, const Credit& credit, const FindCost& find_cost) {
  if (std::ranges::none_of(diff.findings, needs_acceptance)) return;
  Credit usable{{}, credit.drift, credit.margin};
  std::optional<Bounds> lacking = lacking_bounds(diff, usable);
  std::string lead;
  // From the latest back, until one accepts the whole cost at its commit.
  for (const Credit::Grant& grant : credit.grants | std::views::reverse) {
    const Acceptance& acceptance = *grant.acceptance;
    const auto explain = [&](const std::string& text) {
      if (lead.empty()) lead = fmt::format("Commit {} {} ", commit_text(acceptance), text);
    };
    if (acceptance.is_spent) {
      explain("accepted a change that had come in before, so it covers no more.");
      continue;
    }
    usable.grants.insert(usable.grants.begin(), grant);
    bool is_priced = false;
    if (grant.term->bounds) {
      lacking = lacking_bounds(diff, usable);
      explain(fmt::format("accepts only{}.", term_text("", grant.term->bounds)));
    } else if (const AcceptedCost& cost = find_cost(acceptance); !cost.since) {
      explain("accepts the cost at that commit, which is not known. " + cost.obstacle);
    } else if (const std::optional<BenchmarkDiff> since = judged_since(diff, *cost.since)) {
      lacking = lacking_bounds(*since, {usable.grants, 0, credit.margin});
      is_priced = true;
      explain("accepts the cost at that commit, but not what has changed since.");
    } else {
      explain("accepts the cost at that commit, where this could not be judged.");
    }
    if (lacking && lacking->empty()) {
      lead = fmt::format("Commit {} accepts this. ", commit_text(acceptance));
      break;
    }
    if (is_priced) break;
  }
  const bool is_covered = lacking && lacking->empty();
  for (Finding& finding : diff.findings) {
    if (!needs_acceptance(finding)) continue;
    finding.allowed = is_covered;
    finding.message.insert(0, lead);
  }
  if (!is_covered) {
    diff.acceptance = fmt::format("{}: {}", accepting_trailer, term_text(diff.name, lacking));
  }
}

void accept(Comparison& comparison, const std::vector<Acceptance>& acceptances,
            const Renames& renamed, const Result& latest, const FindCost& find_cost,
            Margin margin) {
  const std::vector<std::string> in_use = benchmark_names(latest);
  std::set<const Acceptance*> used;
  for (BenchmarkDiff& diff : comparison.benchmarks) {
    Credit credit{.margin = margin};
    for (const Acceptance& acceptance : acceptances) {
      if (const auto* const term = acceptance.term_for(diff.name, renamed, in_use)) {
        credit.grants.push_back({&acceptance, term});
        used.insert(&acceptance);
      }
    }
    accept(diff, credit, find_cost);
  }
  for (const Acceptance& acceptance : acceptances) {
    if (used.contains(&acceptance)) continue;
    comparison.warnings.push_back(
        fmt::format("\"{}: {}\" in commit {} names no benchmark. The line holds only names, and "
                    "then any bounds, such as +12% or +1000.",
                    accepting_trailer, acceptance.text, acceptance.commit.id.substr(0, 10)));
  }
}

}  // namespace tallygrind::detail
