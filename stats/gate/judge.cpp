#include "stats/gate/judge.hpp"

#include <algorithm>
#include <cmath>

#include "stats/compare/blame.hpp"
#include "stats/compare/blame_text.hpp"
#include "stats/compare/net_of_inlining.hpp"
#include "stats/counts/events.hpp"
#include "stats/counts/noise.hpp"
#include "stats/counts/repeats.hpp"
#include "stats/counts/scopes.hpp"
#include "stats/gate/rules.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/result/conditions.hpp"
#include "stats/sass/events.hpp"
#include "stats/sass/judgement.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/spelling.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

std::string as_sentence_end(const std::string& words) {
  return words.ends_with('.') ? words : words + '.';
}

using Kind = Finding::Kind;

/// The interval narrows with the root of the number of processes, and must come to exclude zero.
std::int64_t processes_lacking(const TimeChange& time) {
  const auto taken = static_cast<double>(std::min(time.processes_before, time.processes_after));
  const double too_wide = 1 - std::log1p(time.low) / std::log1p(time.estimate);
  return static_cast<std::int64_t>(
      std::fmin(std::fmax(std::ceil(taken * (too_wide * too_wide - 1)), 2), 1000));
}

class Judge {
 public:
  Judge(const Pair& pair, const Rule& rule, const DiffOptions& view, BenchmarkDiff& diff)
      : pair_(pair), rule_(rule), view_(view), diff_(diff), noise_(diff.noise) {}

  bool run(std::set<std::string>& matched) {
    if (!pair_.is_measured()) {
      judge_unmeasured();
      return false;
    }
    if (!obstacle_to_comparing(*pair_.before, *pair_.after).empty()) {
      add(Kind::inconclusive, fmt::format("It cannot be judged: {}.", diff_.reason));
      return false;
    }
    if (!diff_.events.empty()) {
      judge_counts(matched);
    } else if (rule_.limit.value_or(usual_limit).is_set() &&
               (!rule_.time->is_set() || pair_.before->counts)) {
      add(Kind::nothing_to_compare,
          fmt::format("Its instructions cannot be gated: {}. Count both sides, or gate wall time "
                      "with a time limit.",
                      diff_.reason.empty() ? "they were not counted" : diff_.reason));
    }
    if (diff_.events.empty()) {
      for (const auto& [event, limit] : rule_.events) judge_event(event, limit);
    }
    judge_time();
    return applied_;
  }

 private:
  Sides sides() const { return pair_.sides(); }
  const std::string& main_event() const { return pair_.after->counts->main_event(); }

  void add(Kind kind, std::string message) {
    add_finding(diff_.findings, rule_, kind, std::move(message));
  }

  void add_regression(const std::string& event, const Change& rise, double tolerated,
                      const std::string& message, const std::string& culprits = {}) {
    const bool is_main = pair_.is_counted() && event == main_event();
    diff_.findings.push_back({Kind::regression, message + culprits, false, culprits,
                              Finding::Rise{is_main ? "" : event, rise, tolerated}});
    diff_.verdict = Verdict::regressed;
  }

  std::string broken_limit(std::string_view what, const Change& change, const Limit& limit,
                           bool is_peak = false) const {
    const std::string relative =
        change.before > 0 ? ", " + signed_percent(change.delta / change.before) : "";
    return fmt::format(
        "{} {} from {} to {}{} ({}{}); the limit is {}.", what, change.delta > 0 ? "rose" : "fell",
        amount(change.before), amount(change.after),
        words_for(diff_.latest.scope).is_per_iteration && !is_peak ? " an iteration" : "",
        signed_amount(change.delta), relative, limit_text(limit));
  }

  void judge_unmeasured() {
    const bool had_figures = pair_.before != nullptr && pair_.before->status == Status::ok;
    if (pair_.after != nullptr && pair_.after->status == Status::failed) {
      add(Kind::failed, fmt::format("It has no figures: {}", replace_all(diff_.reason, "\n", " ")));
    } else if (pair_.after != nullptr && pair_.after->status == Status::ok) {
      add(Kind::added, "It has no old figures: " +
                           as_sentence_end(diff_.reason.substr(0, diff_.reason.find('\n'))));
    } else if (had_figures || pair_.after == nullptr) {
      add(Kind::missing, "It is missing: " + as_sentence_end(diff_.reason));
    }
  }

  /// The figures that the limit saw are not those of the table then.
  std::string broken_limit(const EventChange& change, const Limit& limit) const {
    if (change.layout_delta == 0) {
      return broken_limit(change.description.label, change.denoised, limit,
                          change.event == peak_bytes_event);
    }
    return broken_limit(fmt::format("Apart from {} for where things lie in memory, instructions",
                                    signed_amount(change.layout_delta)),
                        change.judged(), limit);
  }

  /// Two counts can agree by luck.
  std::string doubt_of_chance() const {
    const bool draws = sides()[0]->chance.draws_randomness || sides()[1]->chance.draws_randomness;
    return draws
               ? " It draws real randomness, so make sure with --repeats 8 that this is no chance."
               : "";
  }

  void judge_counts(std::set<std::string>& matched) {
    if (!rule_.judge_layout.value_or(false)) layout_ = Layout(sides(), noise_);
    std::map<std::string, Limit> limits = rule_.events;
    if (rule_.limit) limits.emplace(main_event(), *rule_.limit);
    for (const Event& event : diff_.latest.descriptions) {
      limits.emplace(event.name, event.default_limit);
    }
    std::erase_if(limits, [](const auto& entry) { return !entry.second.is_set(); });
    judge_stability(limits);
    judge_completeness();
    judge_meaning();
    if (const auto main = limits.extract(main_event())) judge_event(main.key(), main.mapped());
    judge_functions(matched);
    for (const auto& [event, limit] : limits) judge_event(event, limit);
  }

  /// Whether the most unlucky repeats of the two sides could break a limit.
  bool spread_may_matter(const std::map<std::string, Limit>& limits) const {
    const double spread = doubt_of(sides(), noise_);
    for (const auto& [event, limit] : limits) {
      const auto change = std::ranges::find(diff_.events, event, &EventChange::event);
      // Only the first event's spread is recorded.
      if (change == diff_.events.end() || event != sides()[1]->profile.events[0]) return true;
      const Change median = change->judged();
      if (exceeds({std::max(median.before - spread, 0.0), 0, median.delta + spread}, limit)) {
        return true;
      }
    }
    for (const CallgrindStats* side : sides()) {
      for (const CallgrindStats::Variation& function : side->varying) {
        const auto covers = [&](const auto& entry) {
          return matches_function(entry.first, function.name, function.object);
        };
        if (std::ranges::any_of(rule_.functions, covers)) return true;
      }
    }
    return false;
  }

  void judge_stability(const std::map<std::string, Limit>& limits) {
    std::vector<std::string> names;
    for (const CallgrindStats* side : sides()) {
      for (const CallgrindStats::Variation& function : side->varying) {
        if (names.size() < 3 && !is_noise(function.name, function.object, noise_)) {
          add_once(names, short_name(function.name, 60));
        }
      }
    }
    if (names.empty() || !spread_may_matter(limits)) return;
    const CallgrindStats::Chance chance = either(sides()[0]->chance, sides()[1]->chance);
    if (chance) by_chance_ = doubt_of(sides(), noise_);
    add(Kind::unstable,
        fmt::format("It is unstable: its repeats disagree in {}{}. {}", join(names, ", "),
                    chance ? ", and it " + chance_text(chance) : "",
                    chance ? remedy_for(chance) : "Make that repeatable, or list it as noise."));
  }

  void judge_completeness() {
    for (const auto& [side, label] :
         {std::pair(pair_.before, "old"), std::pair(pair_.after, "new")}) {
      if (side->counts->complete) continue;
      std::string message = fmt::format("The {} count is incomplete.", label);
      for (const auto& [warning, code] : side->info.warning_codes) {
        if (code == WarningCode::incomplete) message += " " + warning;
      }
      add(Kind::incomplete, std::move(message));
    }
  }

  /// Figures that would pass any limit without saying anything about the code.
  void judge_meaning() {
    const auto change = std::ranges::find(diff_.events, main_event(), &EventChange::event);
    if (change == diff_.events.end()) return;
    if (std::string mismatch = scope_mismatch(sides()); !mismatch.empty()) {
      add(Kind::inconclusive, std::move(mismatch));
    } else if (sides()[0]->total(main_event()) == 0 && sides()[1]->total(main_event()) == 0) {
      add(Kind::nothing_to_compare,
          "Nothing was collected on either side. Check that collection was on.");
    } else if (change->denoised.after < 1 && change->all.after >= 1) {
      add(Kind::nothing_to_compare,
          fmt::format("All that it runs is noise ({}). Narrow the patterns.",
                      globs_among(noise_).empty() ? "the built-in kinds"
                                                  : join(globs_among(noise_), ", ")));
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
    Change worsening = change->judged();
    if (change->description.is_better_higher) worsening.delta = -worsening.delta;
    const double doubt = event == main_event() ? by_chance_ : 0;
    if (exceeds({worsening.before, worsening.after, worsening.delta - doubt}, limit)) {
      add_regression(event, worsening, tolerance(limit, worsening),
                     broken_limit(*change, limit) + doubt_of_chance(),
                     blame(event, change->judged().delta));
    } else if (const std::string split = sass::split_accesses(diff_, event);
               !split.empty() && change->all.delta >= 0) {
      add_regression(event, worsening, 0, split);
    }
  }

  std::string blame(const std::string& event, double total) const {
    const Layout layout = event == instructions_event ? layout_ : Layout();
    std::vector<Blame> own = diff_.blame;
    if (diff_.events[0].event != event && diff_.latest.scope != Scope::device_code) {
      const DiffOptions view{.by = Grouping::inlined, .event = event, .noise = noise_};
      own = explain(tally(explaining(sides(), event), view), event, 1, layout).blame;
    }
    if (!own.empty()) return " " + blame_sentence(own, total);
    std::vector<std::string> culprits;
    const bool is_in_view =
        view_.by == Grouping::function && !view_.inclusive && diff_.events[0].event == event;
    for (const DiffRow& row :
         is_in_view ? diff_.rows
                    : rows_net_of_inlining(tally(sides(), {.event = event, .noise = noise_}))) {
      const double rise = layout.judged_rise(row.name, row.cost.delta);
      if (rise > 0 && culprits.size() < 3 && row.name != sass::whole_kernel) {
        culprits.push_back(fmt::format("{} ({})", short_name(row.name, 80), signed_amount(rise)));
      }
    }
    return culprits.empty() ? "" : fmt::format(" {}{}.", blame_lead, join(culprits, ", "));
  }

  void judge_functions(std::set<std::string>& matched) {
    if (rule_.functions.empty() || !pair_.before->counts->profile.find_event(main_event())) return;
    const Tally functions = tally(sides(), {.event = main_event(), .noise = noise_});
    for (const auto& [pattern, limit] : rule_.functions) {
      for (std::uint32_t i = 0; i < functions.entries.size(); ++i) {
        const Tally::Entry& function = functions.entries[i];
        // Matching is slow, and once a pattern has been seen to work only a rise matters.
        if (functions.delta(i) <= 0 && applied_ && matched.contains(pattern)) continue;
        if (!matches_function(pattern, function.name, function.object)) continue;
        if (!function.present[1]) continue;
        matched.insert(pattern);
        applied_ = applied_ || limit.is_set();
        Change change = per_iteration(function.cost, sides());
        change.delta = layout_.judged_rise(function.name, change.delta);
        change.after = change.before + change.delta;
        if (exceeds(change, limit)) {
          const double whole = sides()[0]->per_iteration(main_event());
          add_regression(main_event(), {whole, whole + change.delta, change.delta},
                         tolerance(limit, change),
                         broken_limit(short_name(function.name, 80), change, limit));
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
    if (time.verdict == Verdict::inconclusive || !exceeds(estimated, *rule_.time)) return;
    if (time.verdict != Verdict::regressed) {
      add(Kind::inconclusive,
          fmt::format("Its time seems to be over the limit ({}), but the interval is {} to {}. "
                      "Take about {} "
                      "more processes on each side, with --repeats or --rounds.",
                      signed_percent(time.estimate), signed_percent(time.low),
                      signed_percent(time.high), processes_lacking(time)));
      if (diff_.events.empty()) diff_.verdict = Verdict::inconclusive;
      return;
    }
    add_regression(
        "time", estimated, tolerance(*rule_.time, estimated),
        fmt::format("Time rose by an estimated {} (95% interval {} to {}); the limit is {}{}.",
                    share(time.estimate), signed_percent(time.low), signed_percent(time.high),
                    limit_text(*rule_.time), rule_.time->absolute ? " ns" : ""));
  }

  const Pair& pair_;
  const Rule& rule_;
  const DiffOptions& view_;
  BenchmarkDiff& diff_;
  std::vector<std::string> noise_;
  Layout layout_;
  /// How much of a rise the finding of instability stands for.
  double by_chance_ = 0;
  bool applied_ = false;
};

}  // namespace

void add_finding(std::vector<Finding>& findings, const Rule& rule, Kind kind, std::string message) {
  findings.push_back({kind, std::move(message), allows(rule, kind)});
}

bool judge(const Pair& pair, const Rule& rule, const DiffOptions& view, BenchmarkDiff& diff,
           std::set<std::string>& matched) {
  return Judge(pair, rule, view, diff).run(matched);
}

}  // namespace tallygrind::detail
