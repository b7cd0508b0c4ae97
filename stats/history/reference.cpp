#include "stats/history/reference.hpp"

#include <algorithm>
#include <span>

#include "stats/counts/events.hpp"
#include "stats/gate/check.hpp"

namespace tallygrind::detail {
namespace {

using Point = History::Point;

/// `since` begins with the record at which a change was last accepted.
const Point* held_to(const Point& first, std::span<const Point> since) {
  const Point& accepted = since.front();
  if (accepted.toolchain == first.toolchain && accepted.judged() <= first.judged()) {
    return &accepted;
  }
  // What has been given back of an accepted rise, as by a revert, cannot be spent again.
  const Point* lowest = &accepted;
  for (const Point& later : since) {
    if (later.toolchain == accepted.toolchain && later.judged() < lowest->judged()) lowest = &later;
  }
  return accepted.toolchain == first.toolchain && lowest->judged() <= first.judged() ? &first
                                                                                     : lowest;
}

/// Reads all the records of a benchmark at once, when the first is needed.
class SeriesRecords {
 public:
  SeriesRecords(const History::Series& series, const History::ReadProfiles& read)
      : series_(series), read_(read) {}

  Result at(const Point& point) {
    if (texts_.empty()) {
      std::vector<std::string> hashes;
      for (const Point& one : series_.points) {
        if (texts_.emplace(one.profile(), "").second) hashes.push_back(one.profile());
      }
      std::vector<std::string> texts = read_(hashes);
      for (std::size_t i = 0; i < hashes.size(); ++i) texts_[hashes[i]] = std::move(texts.at(i));
    }
    Result result{{parse_profile(point.profile(), texts_[point.profile()])}};
    result.benchmarks[0].info.name = series_.name;
    return result;
  }

 private:
  const History::Series& series_;
  const History::ReadProfiles& read_;
  std::map<std::string, std::string> texts_;
};

}  // namespace

References::References(const Stretch& stretch, const Rules& rules,
                       std::vector<std::string> latest_names)
    : stretch_(stretch), rules_(rules), latest_names_(std::move(latest_names)) {
  for (const History::Commit& commit : stretch.line) places_.emplace(commit.id, places_.size());
}

std::size_t References::place_of(const Point& point) const {
  return places_.at(stretch_.history.commits[point.commit].id);
}

AcceptedCost References::cost_at(const Acceptance& acceptance) const {
  if (acceptance.landing == stretch_.line.back().id) return {Comparison()};
  return {.obstacle = fmt::format("Record it with `tallygrind history fill '{}^!'`.",
                                  acceptance.landing.substr(0, 10))};
}

double References::drift(const History::Series& series, const Point& reference,
                         const Credit& credit) const {
  if (credit.grants.empty()) return 0;
  const auto landed =
      std::ranges::lower_bound(series.points, places_.at(credit.grants[0].acceptance->landing), {},
                               [&](const Point& point) { return place_of(point); });
  if (landed == series.points.begin()) return 0;
  const double rise = std::max(std::prev(landed)->judged() - reference.judged(), 0.0);
  const Change change{reference.value, reference.value + rise, rise};
  return exceeds(change, rules_.of({{series.name}}).limit.value_or(usual_limit)) ? 0 : change.delta;
}

Reference References::of(const History::Series& series) const {
  const std::vector<Point>& points = series.points;
  SeriesRecords records(series, stretch_.read);
  auto accepted = points.begin();
  Credit credit;
  const auto is_within_bounds = [&](std::vector<Point>::const_iterator record) {
    const Point& reference = *held_to(points.front(), {accepted, std::max(record, accepted + 1)});
    if (reference.hash == record->hash) return true;
    if (reference.toolchain != record->toolchain) return false;
    Rule rule = rules_.of({{series.name}});
    rule.time.reset();
    BenchmarkDiff diff =
        check_without_causes(records.at(reference), records.at(*record), {{rule}}).benchmarks[0];
    const AcceptedCost unknown;
    accept(diff, {credit.grants, drift(series, reference, credit)},
           [&](const Acceptance& /*unbounded*/) -> const AcceptedCost& { return unknown; });
    return diff.acceptance.empty();
  };
  for (const Acceptance& acceptance : stretch_.acceptances) {
    const auto* const term =
        acceptance.term_for(series.name, stretch_.history.renamed, latest_names_);
    if (term == nullptr) continue;
    credit.grants.push_back({&acceptance, term});
    if (acceptance.is_spent) continue;
    const std::size_t place = places_.at(acceptance.landing);
    const auto record = std::ranges::lower_bound(
        points, place, {}, [&](const Point& point) { return place_of(point); });
    if (record == points.end()) {
      const bool is_gone = std::ranges::count(latest_names_, series.name) == 0;
      if (is_gone && !term->bounds && place + 1 < places_.size()) return {};
    } else if (term->bounds ? is_within_bounds(record)
                            : place_of(*record) == place || record == points.begin()) {
      accepted = record;
      credit.grants.clear();
    }
  }
  const Point* const reference = held_to(points.front(), {accepted, points.end()});
  credit.drift = drift(series, *reference, credit);
  return {reference, std::move(credit)};
}

}  // namespace tallygrind::detail
