#include <algorithm>
#include <set>

#include "stats/compare/explanation.hpp"
#include "stats/compare/pairs.hpp"
#include "stats/counts/noise.hpp"
#include "stats/gate/rules.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/sass/events.hpp"
#include "stats/sass/judgement.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/spelling.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

using Kind = Finding::Kind;

void add_finding(std::vector<Finding>& findings, const Rule& rule, Kind kind, std::string message) {
  findings.push_back({kind, std::move(message),
                      kind != Kind::regression && std::ranges::count(rule.allow, kind) != 0});
}

/// Applies one benchmark's rule.
class Judge {
 public:
  Judge(const Pair& pair, const Rule& rule, const DiffOptions& view, BenchmarkDiff& diff)
      : pair_(pair), rule_(rule), view_(view), diff_(diff), noise_(pair.noise(rule.noise)) {}

  /// Notes in `matched` each function pattern that found a function. True if any limit was applied.
  bool run(std::set<std::string>& matched) {
    if (!pair_.is_measured()) {
      judge_unmeasured();
      return false;
    }
    if (!diff_.events.empty()) {
      judge_stability();
      judge_meaning();
      const bool has_own_limit = sass::is_kernel(diff_) && rule_.events.contains(first_event());
      if (!has_own_limit) judge_event(first_event(), *rule_.limit);
      judge_functions(matched);
    } else if (rule_.limit->is_set() && (!rule_.time->is_set() || pair_.before->counts)) {
      add(Kind::nothing_to_compare,
          fmt::format("Its instructions cannot be gated: {}. Count both sides, or gate wall time "
                      "with a time limit.",
                      diff_.reason.empty() ? "they were not counted" : diff_.reason));
    }
    std::map<std::string, Limit> limits = rule_.events;
    if (sass::is_kernel(diff_)) {
      for (const std::string_view event : sass::guarded) {
        limits.emplace(event, Limit{.absolute = 0});
      }
    }
    for (const auto& [event, limit] : limits) judge_event(event, limit);
    judge_time();
    return applied_;
  }

 private:
  Sides sides() const { return pair_.sides(); }
  const std::string& first_event() const { return pair_.after->counts->profile.events.at(0); }

  void add(Kind kind, std::string message) {
    add_finding(diff_.findings, rule_, kind, std::move(message));
    if (kind == Kind::regression) diff_.verdict = Verdict::regressed;
  }

  std::string broken_limit(std::string_view what, const Change& change, const Limit& limit) const {
    const std::string relative =
        change.before > 0 ? ", " + signed_percent(change.delta / change.before) : "";
    return fmt::format("{} {} from {} to {}{} ({}{}); the limit is {}.", what,
                       change.delta > 0 ? "rose" : "fell", amount(change.before),
                       amount(change.after), sass::is_kernel(diff_) ? "" : " an iteration",
                       signed_amount(change.delta), relative, limit_text(limit));
  }

  void judge_unmeasured() {
    const bool had_figures = pair_.before != nullptr && pair_.before->status == Status::ok;
    if (pair_.after != nullptr && pair_.after->status == Status::failed) {
      add(Kind::failed, fmt::format("It has no figures: {}", diff_.reason));
    } else if (pair_.after != nullptr && pair_.after->status == Status::ok) {
      add(Kind::added, fmt::format("It has no baseline: {}. Accept the new figures with --accept.",
                                   diff_.reason));
    } else if (had_figures || pair_.after == nullptr) {
      add(Kind::missing,
          fmt::format("It is missing: {}. If that is meant, drop it with --accept.", diff_.reason));
    }
  }

  void judge_stability() {
    std::vector<std::string> names;
    for (const CallgrindStats* side : sides()) {
      for (const CallgrindStats::Variation& function : side->varying) {
        if (names.size() < 3 && !is_noise(function.name, function.object, noise_)) {
          add_once(names, short_name(function.name, 60));
        }
      }
    }
    if (!names.empty()) {
      add(Kind::unstable, fmt::format("It is unstable: its repeats disagree in {}. Make that "
                                      "repeatable, or list it as noise.",
                                      join(names, ", ")));
    }
  }

  /// Figures that would pass any limit without saying anything about the code.
  void judge_meaning() {
    const auto change = std::ranges::find(diff_.events, first_event(), &EventChange::event);
    if (change == diff_.events.end()) return;
    if (mixes_units(sides())) {
      add(Kind::inconclusive,
          "One side is a whole profile and the other is per iteration. Compare two results, or two "
          "profiles.");
    } else if (change->denoised.after < 1 && change->all.after >= 1 && !noise_.empty()) {
      add(Kind::nothing_to_compare,
          fmt::format("All that it runs is noise ({}). Narrow the patterns.", join(noise_, ", ")));
    } else if (change->denoised.after < 1 && change->denoised.before >= 1) {
      add(Kind::nothing_to_compare,
          "It now runs less than one instruction an iteration, so it was probably optimised away. "
          "If that is right, use --accept.");
    }
  }

  void judge_event(const std::string& event, const Limit& limit) {
    if (!limit.is_set()) return;
    const auto change = std::ranges::find(diff_.events, event, &EventChange::event);
    if (change == diff_.events.end()) {
      std::vector<std::string> recorded;
      recorded.reserve(diff_.events.size());
      for (const EventChange& other : diff_.events) recorded.push_back(other.event);
      add(Kind::nothing_to_compare,
          fmt::format("There is a limit on {}, but the sides did not both record that event.{}",
                      event, did_you_mean(event, recorded)));
      return;
    }
    applied_ = true;
    Change worsening = change->denoised;
    if (sass::is_better_higher(event)) worsening.delta = -worsening.delta;
    if (exceeds(worsening, limit)) {
      add(Kind::regression,
          broken_limit(event_label(event), change->denoised, limit) + blame(event));
    } else if (sass::is_better_higher(event) && change->all.delta >= 0) {
      if (std::string split = sass::split_accesses(diff_, event); !split.empty()) {
        add(Kind::regression, std::move(split));
      }
    }
  }

  std::string blame(const std::string& event) const {
    std::vector<std::string> culprits;
    const bool is_in_view =
        view_.by == Grouping::function && !view_.inclusive && diff_.events[0].event == event;
    for (const DiffRow& row :
         is_in_view ? diff_.rows
                    : rows_net_of_inlining(tally(sides(), {.event = event, .noise = noise_}))) {
      if (row.cost.delta > 0 && culprits.size() < 3 && row.name != sass::whole_kernel) {
        culprits.push_back(
            fmt::format("{} ({})", short_name(row.name, 80), signed_amount(row.cost.delta)));
      }
    }
    return culprits.empty() ? "" : fmt::format(" To blame: {}.", join(culprits, ", "));
  }

  void judge_functions(std::set<std::string>& matched) {
    if (rule_.functions.empty() || !pair_.before->counts->profile.find_event(first_event())) return;
    const Tally functions = tally(sides(), {.event = first_event(), .noise = noise_});
    for (const auto& [pattern, limit] : rule_.functions) {
      for (std::uint32_t i = 0; i < functions.entries.size(); ++i) {
        const Tally::Entry& function = functions.entries[i];
        // Matching is slow, and once a pattern has been seen to work only a rise matters.
        if (functions.delta(i) <= 0 && applied_ && matched.contains(pattern)) continue;
        if (!matches_function(pattern, function.name, function.object)) continue;
        if (!function.present[1]) continue;
        matched.insert(pattern);
        applied_ = applied_ || limit.is_set();
        const Change change = per_iteration(function.cost, sides());
        if (exceeds(change, limit)) {
          add(Kind::regression, broken_limit(short_name(function.name, 80), change, limit));
        }
      }
    }
  }

  void judge_time() {
    if (!rule_.time->is_set()) return;
    if (!diff_.time) {
      add(Kind::nothing_to_compare, "There is a limit on time, but the sides were not both timed.");
      return;
    }
    applied_ = true;
    const TimeChange& time = *diff_.time;
    if (!time.obstacle.empty()) {
      add(Kind::inconclusive, fmt::format("Its time cannot be judged: {}.", time.obstacle));
    } else if (time.verdict == Verdict::inconclusive) {
      add(Kind::inconclusive, fmt::format("Its time cannot be judged from {} and {} processes. Use "
                                          "--repeats 4 or more on each side.",
                                          time.processes_before, time.processes_after));
    }
    const Change estimated{time.median_ns.before, time.median_ns.after,
                           time.estimate * time.median_ns.before};
    if (time.verdict != Verdict::regressed || !exceeds(estimated, *rule_.time)) return;
    add(Kind::regression, fmt::format("Time rose from {} to {} ({}); the limit is {}{}.",
                                      duration(time.median_ns.before),
                                      duration(time.median_ns.after), signed_percent(time.estimate),
                                      limit_text(*rule_.time), rule_.time->absolute ? " ns" : ""));
  }

  const Pair& pair_;
  const Rule& rule_;
  const DiffOptions& view_;
  BenchmarkDiff& diff_;
  std::vector<std::string> noise_;
  bool applied_ = false;
};

/// `matched` holds, for each pair, the function patterns that found a function in it.
void report_unmatched(Comparison& comparison, const GateConfig& config,
                      const std::vector<Pair>& pairs,
                      const std::vector<std::set<std::string>>& matched) {
  for (const Rule& rule : config.rules) {
    Rule lenient = general_rule(config);
    lenient.allow.insert(lenient.allow.end(), rule.allow.begin(), rule.allow.end());
    std::vector<Pair> covered;
    std::set<std::string> found;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      if (!glob_match(rule.match, pairs[i].name())) continue;
      covered.push_back(pairs[i]);
      found.insert(matched[i].begin(), matched[i].end());
    }
    if (covered.empty() && rule.match != "*") {
      add_finding(comparison.findings, lenient, Kind::unmatched_pattern,
                  fmt::format("The pattern \"{}\" matches no benchmark.", rule.match));
    }
    if (std::ranges::none_of(covered, &Pair::is_counted)) continue;
    warn_of_unused_noise(comparison, covered, rule.noise);
    for (const auto& [pattern, limit] : rule.functions) {
      if (found.contains(pattern)) continue;
      add_finding(comparison.findings, lenient, Kind::unmatched_pattern,
                  fmt::format("The pattern \"{}\" matches no function in the new result; it may be "
                              "inlined, stripped, or noise.",
                              pattern));
    }
  }
}

}  // namespace
}  // namespace tallygrind::detail

namespace tallygrind {

Comparison check(const Result* before, const Result& after, const GateConfig& config,
                 const DiffOptions& options) {
  using namespace detail;
  const Result nothing;
  const std::vector<Pair> pairs = pair_up(before != nullptr ? *before : nothing, after);
  check_view(pairs, options);
  GateConfig whole = config;
  whole.rules.push_back({.noise = options.noise});
  Comparison comparison{.options = options, .gated = true};
  std::vector<std::set<std::string>> matched(pairs.size());
  bool any_applied = false;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const Rule rule = rule_for(whole, pairs[i].name());
    BenchmarkDiff& diff = add_diff(comparison, pairs[i], rule.noise);
    any_applied = Judge(pairs[i], rule, options, diff).run(matched[i]) || any_applied;
    // One message serves for a baseline that is missing altogether.
    if (before == nullptr) {
      std::erase_if(diff.findings,
                    [](const Finding& finding) { return finding.kind == Kind::added; });
    }
  }
  if (before == nullptr) {
    add_finding(comparison.findings, general_rule(whole), Kind::missing_baseline,
                "There is no baseline: the old file does not exist. Make it with --accept.");
  }
  if (before != nullptr ? !any_applied : pairs.empty()) {
    add_finding(comparison.findings, general_rule(whole), Kind::nothing_to_compare,
                "There is nothing to compare: no benchmark has a limit and figures on both sides.");
  }
  report_unmatched(comparison, whole, pairs, matched);
  return comparison;
}

}  // namespace tallygrind
