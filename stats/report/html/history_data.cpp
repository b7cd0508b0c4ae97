#include "stats/profile/symbols.hpp"
#include "stats/report/causes_json.hpp"
#include "stats/report/history_report.hpp"
#include "stats/report/html/element.hpp"

namespace tallygrind::detail {
namespace {

/// Flat pairs of commit and value. Of a run of equal values the ends are enough.
Json corners_json(const History::Series& series) {
  const std::vector<History::Point>& points = series.points;
  Json corners = Json::array();
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto is_like = [&](std::size_t other) {
      return other < points.size() && points[other].value == points[i].value &&
             points[other].toolchain == points[i].toolchain;
    };
    if (is_like(i - 1) && is_like(i + 1)) continue;
    corners.push_back(points[i].commit);
    corners.push_back(points[i].value);
  }
  return corners;
}

Json with_relative(Json json, const Change& change) {
  if (change.before > 0) json["change"] = change.delta / change.before;
  return json;
}

Json plotted_json(const History& history, const History::Series& series) {
  Json steps = Json::array();
  for (const History::Step& step : series.steps) {
    Json functions = Json::array();
    for (const DiffRow& row : step.functions) {
      functions.push_back(
          {{"name", short_name(row.name, 200)}, {"object", row.object}, {"delta", row.cost.delta}});
    }
    steps.push_back(with_relative({{"at", series.points[step.point].commit},
                                   {"value", step.change.after},
                                   {"before", step.change.before},
                                   {"delta", step.change.delta},
                                   {"functions", std::move(functions)},
                                   {"lines", step_notes(history, series, step)}},
                                  step.change));
  }
  Json breaks = Json::array();
  for (const auto& [point, reason] : series.breaks) {
    breaks.push_back({{"at", series.points[point].commit}, {"reason", reason}});
  }
  const Change overall = series.overall();
  return with_relative({{"name", series.name},
                        {"from", overall.before},
                        {"to", overall.after},
                        {"points", corners_json(series)},
                        {"steps", std::move(steps)},
                        {"breaks", std::move(breaks)}},
                       overall);
}

}  // namespace

std::string history_elements(const History& history) {
  Document top = history_heading(history);
  top.add_lines(history.warnings);
  Json json{{"blocks", blocks_json(top)}};
  for (const History::Commit& commit : history.commits) {
    json["commits"].push_back(
        {{"id", commit.id}, {"subject", commit.subject}, {"date", commit.date}});
  }
  for (const auto& [commit, moves] : history.moves()) {
    Json& own = json["commits"][commit];
    own["lines"] = pricing_notes(history, commit);
    const auto priced = history.priced.find(commit);
    if (priced == history.priced.end()) continue;
    own["causes"] = causes_json(priced->second.causes, Surroundings::included);
  }
  for (const History::Series& series : history.benchmarks) {
    json["benchmarks"].push_back(plotted_json(history, series));
  }
  return data_element("history", std::move(json));
}

}  // namespace tallygrind::detail
