#include "stats/history/history.hpp"

#include <algorithm>
#include <cmath>
#include <future>
#include <span>
#include <utility>

#include "stats/compare/pairs.hpp"
#include "stats/counts/events.hpp"
#include "stats/gate/check.hpp"
#include "stats/gate/rules.hpp"
#include "stats/result/names.hpp"

namespace tallygrind::detail {
namespace {

using PlacedStep = std::pair<const History::Series*, History::Step*>;

/// Once a new name is there, the old one is that of another benchmark.
std::string latest_name(const std::string& name, const std::vector<HistoryEntry>& entries,
                        const Renames& renamed) {
  if (new_name(name, renamed) == name) return name;
  const std::vector<std::string> later = later_names(name, renamed);
  const auto has_later_name = [&](const HistoryEntry& entry) {
    return std::ranges::find_first_of(entry.figures, later, {}, &HistoryEntry::Figure::name) !=
           entry.figures.end();
  };
  return std::ranges::any_of(entries, has_later_name) ? name : later.back();
}

void explain_step(History::Step& step, const Rule& rule, Benchmark before, Benchmark after) {
  constexpr std::size_t most_rows = 10;
  before.info.name = after.info.name;
  BenchmarkDiff changed =
      std::move(check_without_causes(Result{{std::move(before)}}, Result{{std::move(after)}},
                                     {{{.noise = rule.noise, .judge_layout = rule.judge_layout}}})
                    .benchmarks.at(0));
  if (!changed.events.empty()) {
    step.change = changed.events[0].denoised;
    step.layout = changed.events[0].layout_delta;
  }
  std::vector<DiffRow>& rows = step.functions = std::move(changed.rows);
  if (rows.size() <= most_rows + 1) return;
  DiffRow rest{"(the rest)"};
  for (const DiffRow& row : std::span(rows).subspan(most_rows)) rest.cost.delta += row.cost.delta;
  rows.resize(most_rows);
  rows.push_back(std::move(rest));
  rows.shrink_to_fit();
}

void explain_batch(std::span<const PlacedStep> steps, const Rules& rules,
                   const History::ReadProfiles& read) {
  std::vector<std::string> hashes;
  for (const auto& [series, step] : steps) {
    hashes.push_back(series->points[step->point - 1].profile());
    hashes.push_back(series->points[step->point].profile());
  }
  const std::vector<std::string> texts = read(hashes);
  const auto explain_half = [&](std::size_t first) {
    for (std::size_t i = first; i < steps.size(); i += 2) {
      try {
        explain_step(*steps[i].second, rules.of({{steps[i].first->name}}),
                     parse_profile(hashes[2 * i], texts.at(2 * i)),
                     parse_profile(hashes[2 * i + 1], texts.at(2 * i + 1)));
      } catch (const Error& error) {
        steps[i].second->note = std::string("Its functions are not known: ") + error.what() + ".";
      }
    }
  };
  std::future<void> other = std::async(std::launch::async, explain_half, 1);
  explain_half(0);
  other.get();
}

}  // namespace

Change History::Series::overall() const {
  const double first = points.at(breaks.empty() ? 0 : breaks.back().point).value;
  return {first, points.back().value, points.back().value - first};
}

void History::append(Commit commit, std::vector<HistoryEntry> entries) {
  std::erase_if(entries, [](const HistoryEntry& entry) { return entry.figures.empty(); });
  if (entries.empty()) {
    ++commits_without_figures;
    return;
  }
  commit.gap = std::exchange(commits_without_figures, 0);
  const auto place = static_cast<std::uint32_t>(commits.size());
  std::ranges::stable_sort(entries, {}, &HistoryEntry::recorded_ms);
  commit.carried = entries.back().carried;
  commits.push_back(std::move(commit));
  for (const HistoryEntry& entry : entries) {
    std::vector<std::uint32_t> known;
    for (const Context& toolchain : entry.toolchains) {
      known.push_back(static_cast<std::uint32_t>(std::ranges::find(toolchains, toolchain) -
                                                 toolchains.begin()));
      if (known.back() == toolchains.size()) toolchains.push_back(toolchain);
    }
    for (const HistoryEntry::Figure& figure : entry.figures) {
      const std::string name = latest_name(figure.name, entries, renamed);
      const auto [index, is_new] = index_by_name.try_emplace(name, benchmarks.size());
      if (is_new) benchmarks.push_back({name});
      std::vector<Point>& points = benchmarks[index->second].points;
      if (!points.empty() && points.back().commit == place) points.pop_back();
      points.push_back({place, known[figure.toolchain], figure.per_iteration, figure.spread});
      points.back().routines = figure.routines;
      figure.profile.copy(points.back().hash.data(), points.back().hash.size());
    }
  }
}

bool History::differ_in_carried(std::size_t earlier, std::size_t later) const {
  const std::optional<std::string>& before = commits[earlier].carried;
  const std::optional<std::string>& after = commits[later].carried;
  return before && after && before != after;
}

void History::find_steps(const GateConfig& limits) {
  const Rules rules(limits, names_in(benchmarks, &Series::name));
  for (Series& series : benchmarks) {
    const Limit limit = rules.of({{series.name}}).limit.value_or(usual_limit);
    for (std::size_t i = 1; i < series.points.size(); ++i) {
      const Point& before = series.points[i - 1];
      const Point& after = series.points[i];
      std::string reason;
      if (before.toolchain != after.toolchain) {
        reason = toolchain_change(toolchains[before.toolchain], toolchains[after.toolchain]);
      }
      const double delta = after.value - before.value;
      const double layout = after.layout - before.layout;
      const double judged = std::abs(delta - layout);
      // What is left of two sums that should cancel is no change.
      const bool has_moved = exceeds({before.value, after.value, judged}, limit) &&
                             judged > before.spread + after.spread + 1e-9 * std::abs(layout);
      // An edit to one benchmark should not end the trends of all the others.
      if (reason.empty() && has_moved && differ_in_carried(before.commit, after.commit)) {
        reason = "the carried files changed, and a figure with them";
      }
      if (!reason.empty()) {
        series.breaks.push_back({i, std::move(reason)});
      } else if (has_moved) {
        series.steps.push_back(
            {.point = i, .change = {before.value, after.value, delta}, .layout = layout});
      }
    }
  }
}

void History::explain_steps(const GateConfig& limits, const ReadProfiles& read, std::size_t most) {
  const Rules rules(limits, names_in(benchmarks, &Series::name));
  std::vector<PlacedStep> steps;
  for (Series& series : benchmarks) {
    for (Step& step : series.steps) steps.emplace_back(&series, &step);
  }
  std::ranges::stable_sort(steps, std::greater(), [](const PlacedStep& placed) {
    return placed.first->points[placed.second->point].commit;
  });
  for (; steps.size() > most; steps.pop_back()) {
    steps.back().second->note = "For its functions, show a shorter range of commits.";
  }
  constexpr std::size_t batch = 500;
  for (std::size_t start = 0; start < steps.size(); start += batch) {
    explain_batch(std::span(steps).subspan(start, std::min(batch, steps.size() - start)), rules,
                  read);
  }
  // The gate leaves out of both sides what either takes for noise, which their entries cannot know.
  for (Series& series : benchmarks) {
    const Limit limit = rules.of({{series.name}}).limit.value_or(usual_limit);
    std::erase_if(series.steps, [&](const Step& step) {
      const auto [before, after, delta] = step.change;
      return !exceeds({before, after, std::abs(delta - step.layout)}, limit);
    });
  }
}

std::map<std::uint32_t, std::vector<History::Move>, std::greater<>> History::moves() const {
  std::map<std::uint32_t, std::vector<Move>, std::greater<>> all;
  for (const Series& series : benchmarks) {
    for (const Step& step : series.steps) {
      all[series.points[step.point].commit].push_back({&series, &step});
    }
  }
  for (auto& [commit, own] : all) {
    std::ranges::stable_sort(own, {}, [](const Move& move) {
      return -std::abs(move.step->change.delta) / std::max(move.step->change.before, 1.0);
    });
  }
  return all;
}

Result result_at(const PointsByName& points, const History::ReadProfiles& read) {
  const std::vector<std::string> hashes =
      names_in(points, [](const auto& entry) { return entry.second->profile(); });
  const std::vector<std::string> texts = read(hashes);
  Result result;
  for (const auto& [name, point] : points) {
    const std::size_t next = result.benchmarks.size();
    result.benchmarks.emplace_back(parse_profile(hashes[next], texts.at(next))).info.name = name;
  }
  return result;
}

}  // namespace tallygrind::detail
