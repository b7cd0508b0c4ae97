#include <algorithm>
#include <array>
#include <cmath>
#include <future>
#include <thread>

#include "stats/compare/blame.hpp"
#include "stats/compare/cycle_reasons.hpp"
#include "stats/compare/layout.hpp"
#include "stats/compare/net_of_inlining.hpp"
#include "stats/compare/pairs.hpp"
#include "stats/compare/unrecorded.hpp"
#include "stats/counts/cycles.hpp"
#include "stats/counts/noise.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/result/conditions.hpp"
#include "stats/sass/judgement.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"
#include "stats/time/rank_test.hpp"

namespace tallygrind::detail {
namespace {

std::vector<EventChange> compare_events(const Sides& sides, const std::vector<std::string>& noise) {
  BothSides<Totals> runs;
  BothSides<Totals> baselines;
  for (const std::size_t side : {0U, 1U}) {
    runs[side] = totals_of(sides[side]->profile, noise);
    baselines[side] = totals_of(sides[side]->baseline_profile, noise);
  }
  std::vector<EventChange> changes;
  for (const std::string& event : sides[1]->profile.events) {
    if (!sides[0]->profile.find_event(event)) continue;
    BothSides<Cost> all{};
    BothSides<Cost> denoised{};
    for (const std::size_t side : {0U, 1U}) {
      const std::size_t index = *sides[side]->profile.find_event(event);
      all[side] = runs[side].all[index] - baselines[side].all[index];
      denoised[side] = runs[side].denoised[index] - baselines[side].denoised[index];
    }
    changes.push_back({event, per_iteration(denoised, sides), per_iteration(all, sides),
                       sides[1]->describe(event)});
  }
  return changes;
}

void explain_by(BenchmarkDiff& diff, const Sides& sides, const DiffOptions& options,
                const Layout& layout) {
  const Tally functions = tally(sides, {.event = options.event, .noise = options.noise});
  diff.rows = rows_net_of_inlining(functions);
  if (const double delta = diff.events[0].judged().delta;
      delta != 0 && sides[1]->scope != Scope::device_code) {
    const DiffOptions inlined{
        .by = Grouping::inlined, .event = options.event, .noise = options.noise};
    const auto explained = [&](const Tally& view) {
      return explain(view, options.event, delta > 0 ? 1 : -1, layout);
    };
    Explanation explanation =
        both_know_inlining(sides) ? explained(tally(sides, inlined)) : explained(functions);
    diff.blame = std::move(explanation.blame);
    diff.call_path = std::move(explanation.call_path);
  }
  const bool lacks_record = !sides[0]->routines || !sides[1]->routines;
  if (lacks_record && options.event == instructions_event) {
    if (std::string note = suspicion_of_layout(functions); !note.empty()) {
      diff.notes.push_back(std::move(note));
    }
  }
  if (options.by == Grouping::function && !options.inclusive) return;
  if (options.by == Grouping::inlined && !both_know_inlining(sides)) {
    diff.row_notes.emplace_back(
        "One side does not say what was inlined (it is a baseline file or a raw profile, or has no "
        "debug information), so the rows are whole functions.");
  }
  const auto has_sources = [](const CallgrindStats* side) {
    return side->profile.files.size() > 1;
  };
  const bool needs_sources = options.by == Grouping::file || options.by == Grouping::line;
  if (needs_sources && has_sources(sides[0]) != has_sources(sides[1])) {
    diff.row_notes.emplace_back(
        "One side has no source lines (a baseline file keeps none), so the rows are functions.");
    return;
  }
  diff.rows = changed_rows(tally(sides, options));
}

void explain_counts(BenchmarkDiff& diff, const Sides& sides, const DiffOptions& options,
                    const Layout& layout) {
  // The second pass is not exact, so it has nothing to say of a count that did not change.
  const Change& counted = diff.events[0].denoised;
  const Sides shown = counted.delta == 0 ? sides : explaining(sides, options.event);
  if (shown == sides) {
    explain_by(diff, sides, options, layout);
    return;
  }
  explain_by(diff, shown, options, layout.parts().empty() ? layout : Layout(shown, options.noise));
  diff.row_notes.emplace_back(
      "The rows and the blame are from a second pass, which finds Python functions.");
  if (options.inclusive) return;
  Change rest = counted;
  const Change traced = per_iteration(
      {shown[0]->denoised(options.event) - shown[0]->denoised_baseline(options.event),
       shown[1]->denoised(options.event) - shown[1]->denoised_baseline(options.event)},
      shown);
  rest.before -= traced.before;
  rest.after -= traced.after;
  for (const DiffRow& row : diff.rows) rest.delta -= row.cost.delta;
  if (std::abs(rest.delta) < 1e-6) return;
  diff.rows.push_back({.name = "(difference between the passes)", .cost = rest});
}

/// Shorter device code is no better for spilling, or for moving less at a time.
bool has_worsened(const BenchmarkDiff& diff) {
  return std::ranges::any_of(diff.events, [&](const EventChange& change) {
    const Event& event = change.description;
    const double worsening = event.is_better_higher ? -change.all.delta : change.all.delta;
    return (worsening > 0 && event.default_limit.absolute == 0) ||
           !sass::split_accesses(diff, event.name).empty();
  });
}

std::optional<Change> change_in_allocations(const Sides& sides) {
  if (sides[0]->profile.find_event(allocations_event) &&
      sides[1]->profile.find_event(allocations_event)) {
    return std::nullopt;
  }
  const std::optional<AllocatorUse> before = sides[0]->allocator();
  const std::optional<AllocatorUse> after = before ? sides[1]->allocator() : std::nullopt;
  if (!before || !after) return std::nullopt;
  return Change{before->allocations_per_iteration, after->allocations_per_iteration,
                after->allocations_per_iteration - before->allocations_per_iteration};
}

void set_layout_aside(std::vector<EventChange>& events, const Sides& sides, const Layout& layout) {
  for (EventChange& change : events) {
    if (change.event == instructions_event) change.layout_delta = layout.total();
    if (change.event == modelled_cycles_event) change.layout_delta = layout.in_cycles(sides);
  }
}

void compare_counts(BenchmarkDiff& diff, const Sides& sides, DiffOptions options,
                    const Layout& layout) {
  if (options.event.empty()) options.event = sides[1]->main_event();
  std::vector<EventChange> events = compare_events(sides, options.noise);
  set_layout_aside(events, sides, layout);
  const auto viewed = std::ranges::find(events, options.event, &EventChange::event);
  if (viewed == events.end()) {
    diff.reason = fmt::format("only one side counts {}", options.event);
    return;
  }
  // The verdict is the main event's, whichever is viewed.
  const auto main = std::ranges::find(events, sides[1]->main_event(), &EventChange::event);
  const EventChange judged = main != events.end() ? *main : *viewed;
  const double delta = judged.judged().delta;
  std::rotate(events.begin(), viewed, viewed + 1);
  diff.events = std::move(events);
  if (layout.total() != 0) diff.row_notes.push_back(layout.sentence());
  explain_counts(diff, sides, options, options.event == instructions_event ? layout : Layout());
  if (delta != 0) diff.allocations = change_in_allocations(sides);
  if (cycles_disagree(diff)) diff.notes.push_back(note_on_cycles(diff));
  append(diff.notes, sass::doubts_about_accesses(diff));

  diff.verdict = Verdict::unchanged;
  if (delta != 0) diff.verdict = delta > 0 ? Verdict::regressed : Verdict::improved;
  if (has_worsened(diff)) diff.verdict = Verdict::regressed;
  if (!is_stable(*sides[0], options.noise) || !is_stable(*sides[1], options.noise)) {
    diff.notes.push_back(fmt::format("Unstable: repeats disagree by up to {} an iteration.",
                                     amount(spread_of(sides, options.noise))));
    if (std::abs(delta) <= doubt_of(sides, options.noise)) {
      diff.verdict = Verdict::inconclusive;
      if (sides[0]->chance || sides[1]->chance) {
        diff.blame.clear();
        diff.call_path.clear();
      }
    }
  }
  if (globs_among(sides[0]->noise) != globs_among(sides[1]->noise)) {
    diff.notes.push_back(
        fmt::format("The sides were counted with different noise. Left out of both: {}.",
                    join(globs_among(options.noise), ", ")));
  }
  if (const double rise = judged.all.delta - judged.denoised.delta;
      rise >= 1 && rise > 0.25 * judged.all.before) {
    diff.has_rise_in_noise = true;
    diff.notes.push_back(fmt::format(
        "The noisy symbols, which no limit sees, rose by {}; the old total was {}. Check that they "
        "hold no real work.",
        amount(rise), amount(judged.all.before)));
  }
  if (!sides[0]->complete || !sides[1]->complete) diff.verdict = Verdict::inconclusive;
  if (std::string mismatch = scope_mismatch(sides); !mismatch.empty()) {
    diff.verdict = Verdict::inconclusive;
    diff.notes.push_back(std::move(mismatch));
  } else if (sides[0]->number != sides[1]->number && delta != 0) {
    diff.notes.push_back(
        fmt::format("The sides ran {} and {} iterations, so one-off costs weigh differently.",
                    grouped(sides[0]->number), grouped(sides[1]->number)));
  }
}

/// Instructions miss whatever happens in the kernel or while waiting.
void note_disagreement(BenchmarkDiff& diff) {
  const auto instructions = std::ranges::find(diff.events, instructions_event, &EventChange::event);
  if (instructions == diff.events.end()) return;
  const Change counted = instructions->judged();
  const auto calls = std::ranges::find(diff.events, system_calls_event, &EventChange::event);
  if (calls != diff.events.end() && calls->denoised.delta > 0) {
    diff.notes.emplace_back(
        "There are more system calls, whose time in the kernel or asleep is not in the instruction "
        "count.");
  }
  if (!diff.time || diff.time->is_gpu_time || !diff.time->obstacle.empty()) return;
  const TimeChange& time = *diff.time;
  const double counted_change =
      counted.before > 0 ? counted.delta / counted.before : std::min(counted.delta, 1.0);
  if (time.verdict != Verdict::regressed && time.verdict != Verdict::improved) return;
  const bool opposed = counted.delta == 0 || (counted.delta > 0) != (time.estimate > 0);
  const bool outruns = time.estimate > 1 && 1 + time.estimate > 2 * (1 + counted_change);
  if (!opposed && !outruns) return;
  diff.notes.push_back(
      fmt::format("Instructions and time disagree: {} against {}. Caches, branches, code layout, "
                  "waiting and system calls cost time but few instructions.",
                  signed_percent(counted_change), signed_percent(time.estimate)));
}

/// Of the other warnings, a comparison says more itself or has no need.
bool casts_doubt(WarningCode code) {
  using enum WarningCode;
  return std::ranges::count(
             std::array{missing_symbols, noisy_time, unstable, not_cached, unused_noise}, code) ==
         0;
}

/// For a pair in which one side has no figures.
void judge_unmeasured(BenchmarkDiff& diff, const Pair& pair) {
  const auto state = [](const Benchmark& side) {
    return fmt::format("{}: {}", side.status == Status::failed ? "failed" : "was skipped",
                       side.reason);
  };
  if (pair.after == nullptr) {
    diff.verdict = Verdict::removed;
    diff.reason = "the new result does not have it";
  } else if (pair.after->status != Status::ok) {
    diff.verdict = pair.after->status == Status::failed ? Verdict::failed : Verdict::inconclusive;
    diff.reason = "it " + state(*pair.after);
  } else if (pair.before == nullptr) {
    diff.verdict = Verdict::added;
    diff.reason = "the old result does not have it";
  } else {
    diff.verdict = pair.before->status == Status::failed ? Verdict::failed : Verdict::added;
    diff.reason = "in the old result it " + state(*pair.before);
  }
}

void add_diff(Comparison& comparison, const Pair& pair, const Rule& rule) {
  BenchmarkDiff& diff =
      comparison.benchmarks.emplace_back(BenchmarkDiff{.name = pair.name(),
                                                       .verdict = Verdict::inconclusive,
                                                       .parameters = pair.latest().info.parameters,
                                                       .named = pair.latest().info.named});
  if (pair.after != nullptr) {
    diff.latest = summarise(*pair.after);
    diff.latest.was_skipped = pair.after->status == Status::skipped;
  }
  if (!pair.is_measured()) {
    judge_unmeasured(diff, pair);
    return;
  }
  std::ranges::move(differing_conditions(*pair.before, *pair.after),
                    std::back_inserter(comparison.conditions));
  diff.reason = obstacle_to_comparing(*pair.before, *pair.after);
  if (!diff.reason.empty()) return;
  if (pair.before->info.name != diff.name) {
    diff.row_notes.push_back(fmt::format("Compared with \"{}\".", pair.before->info.name));
  }
  if (pair.has_new_versions) {
    diff.row_notes.emplace_back(
        "A library's version changed. The old names are spelt with the new one.");
  }
  if (const Renames& functions = pair.refactored; !functions.empty()) {
    const auto& [from, to] = *functions.begin();
    diff.row_notes.push_back(fmt::format(
        "Going by its lines, {} is compared with the old {}.{}", short_name(to, 60),
        short_name(from, 60),
        functions.size() == 1 ? ""
                              : fmt::format(" {} are paired like that.",
                                            count_of(std::ssize(functions), "function"))));
  }
  WarningCodes codes = pair.after->info.warning_codes;
  for (const std::string& warning : pair.after->info.warnings) {
    if (casts_doubt(codes[warning])) diff.notes.push_back("Warning: " + warning);
  }
  if (pair.before->time && pair.after->time) {
    diff.time = compare_times(*pair.before->time, *pair.after->time);
    diff.time->is_gpu_time = pair.before->time->is_gpu_time() && pair.after->time->is_gpu_time();
    diff.time->obstacle = obstacle_to_timing(*pair.before, *pair.after);
    if (!diff.time->obstacle.empty()) diff.time->verdict = Verdict::inconclusive;
    diff.verdict = diff.time->verdict;
  }
  if (pair.is_counted()) {
    DiffOptions options = comparison.options;
    append(options.noise, rule.noise);
    options.noise = pair.noise(options.noise);
    const Sides sides = pair.sides();
    const bool judges_layout = rule.judge_layout.value_or(false);
    const std::vector<std::string> trimming =
        judges_layout || (sides[0]->routines && sides[1]->routines) ? std::vector<std::string>()
                                                                    : trimming_noise(sides);
    if (!trimming.empty()) {
      append(options.noise, trimming);
      diff.notes.emplace_back(
          "The allocator's attempts to shrink the heap are left out of both sides: they free "
          "equally often, and that cost follows what setup left in the heap.");
    }
    diff.noise = options.noise;
    compare_counts(diff, sides, std::move(options),
                   judges_layout ? Layout() : Layout(sides, diff.noise));
  } else if (!diff.time) {
    diff.reason = "one side has only counts and the other only time";
  }
  note_disagreement(diff);
}

}  // namespace

void add_diffs(Comparison& comparison, const std::vector<Pair>& pairs,
               const std::vector<Rule>& rules) {
  constexpr std::size_t least_for_a_thread = 100;
  const std::size_t shares =
      std::max<std::size_t>(1, std::min<std::size_t>(std::thread::hardware_concurrency(),
                                                     pairs.size() / least_for_a_thread));
  const auto compare_share = [&](std::size_t share) {
    Comparison part{comparison.options};
    for (std::size_t i = pairs.size() * share / shares; i < pairs.size() * (share + 1) / shares;
         ++i) {
      add_diff(part, pairs[i], rules[i]);
    }
    return part;
  };
  std::vector<std::future<Comparison>> parts;
  parts.reserve(shares);
  for (std::size_t share = 0; share < shares; ++share) {
    parts.push_back(
        std::async(share == 0 ? std::launch::deferred : std::launch::async, compare_share, share));
  }
  for (std::future<Comparison>& pending : parts) {
    Comparison part = pending.get();
    std::ranges::move(part.benchmarks, std::back_inserter(comparison.benchmarks));
    for (const Comparison::Condition& condition : part.conditions) {
      if (std::ranges::count(comparison.conditions, condition) == 0) {
        comparison.conditions.push_back(condition);
      }
    }
  }
}

Comparison diff_without_causes(const Result& before, const Result& after,
                               const DiffOptions& options) {
  Comparison comparison{with_renames(options, before, after)};
  const std::vector<Pair> pairs = pair_up(before, after, comparison.options.renamed);
  check_view(pairs, options);
  add_diffs(comparison, pairs, std::vector<Rule>(pairs.size()));
  warn_of_unused_noise(comparison, pairs, options.noise);
  return comparison;
}

}  // namespace tallygrind::detail
