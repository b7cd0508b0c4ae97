#include "stats/history/gate_view.hpp"

#include <cmath>

#include "stats/compare/layout.hpp"
#include "stats/counts/events.hpp"
#include "stats/gate/rules.hpp"
#include "stats/result/names.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

using Point = History::Point;

/// Nothing if only their profiles can tell. Where the requests differ and it is too little to make
/// a step, it is taken for 0.
std::optional<double> layout_between(const Point& before, const Point& after, const Limit& limit) {
  if (!before.routines || !after.routines) return 0;
  const double cost = after.routines->cost - before.routines->cost;
  if (before.routines->requests == after.routines->requests) return cost;
  const double price = (before.routines->cost + after.routines->cost) /
                       (before.routines->work + after.routines->work);
  const double most = std::abs(after.value - before.value - cost) + std::abs(cost) +
                      4 * price * std::abs(after.routines->work - before.routines->work);
  return exceeds({before.value, after.value, most}, limit) ? std::nullopt : std::optional(0.0);
}

double layout_in(const std::vector<std::string>& hashes, const std::vector<std::string>& texts,
                 std::size_t first, std::vector<std::string> noise) {
  try {
    const Benchmark before = parse_profile(hashes[first], texts.at(first));
    const Benchmark after = parse_profile(hashes[first + 1], texts.at(first + 1));
    if (!before.counts || !after.counts) return 0;
    append(noise, before.counts->noise);
    append(noise, after.counts->noise);
    return Layout({&*before.counts, &*after.counts}, noise).total();
  } catch (const Error&) {
    return 0;  // The whole change is judged then, and its step says what is damaged.
  }
}

/// An entry's figure was made before anyone knew of this noise.
void remove_noise(History::Series& series, const std::vector<std::string>& noise,
                  const History::ReadProfiles& read) {
  std::map<std::string, std::vector<Point*>> by_profile;
  for (Point& point : series.points) by_profile[point.profile()].push_back(&point);
  const std::vector<std::string> texts =
      read(names_in(by_profile, [](const auto& entry) { return entry.first; }));
  auto text = texts.begin();
  for (const auto& [hash, points] : by_profile) {
    CallgrindStats counts = parse_profile(hash, *text++).counts.value();
    append(counts.noise, noise);
    const double value = counts.per_iteration(counts.main_event());
    for (Point* const point : points) point->value = value;
  }
}

}  // namespace

void see_as_the_gate_does(History& history, const GateConfig& limits,
                          const History::ReadProfiles& read) {
  constexpr std::size_t batch = 500;
  std::vector<std::pair<Point*, std::vector<std::string>>> unread;
  std::vector<std::string> hashes;
  const auto read_batch = [&] {
    const std::vector<std::string> texts = read(hashes);
    for (std::size_t i = 0; i < unread.size(); ++i) {
      unread[i].first->layout = layout_in(hashes, texts, 2 * i, unread[i].second);
    }
    unread.clear();
    hashes.clear();
  };
  const Rules rules(limits, names_in(history.benchmarks, &History::Series::name));
  for (History::Series& series : history.benchmarks) {
    const Rule rule = rules.of({{series.name}});
    if (!rule.noise.empty()) remove_noise(series, rule.noise, read);
    if (rule.judge_layout.value_or(false)) continue;
    for (std::size_t i = 1; i < series.points.size(); ++i) {
      const Point& before = series.points[i - 1];
      Point& after = series.points[i];
      const std::optional<double> layout =
          !rule.noise.empty() && before.hash != after.hash
              ? std::nullopt
              : layout_between(before, after, rule.limit.value_or(usual_limit));
      after.layout = layout.value_or(0);
      if (layout) continue;
      unread.emplace_back(&after, rule.noise);
      append(hashes, {before.profile(), after.profile()});
      if (unread.size() == batch) read_batch();
    }
  }
  if (!unread.empty()) read_batch();
  for (History::Series& series : history.benchmarks) {
    for (std::size_t i = 1; i < series.points.size(); ++i) {
      series.points[i].layout += series.points[i - 1].layout;
    }
  }
}

}  // namespace tallygrind::detail
