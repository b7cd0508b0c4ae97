#include "stats/report/history_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>
#include <span>

#include "stats/io/json_text.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/report/causes_json.hpp"
#include "stats/report/causes_section.hpp"
#include "stats/report/wording.hpp"
#include "stats/text/printable.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

const History::Commit& commit_at(const History& history, const History::Series& series,
                                 std::size_t point) {
  return history.commits[series.points[point].commit];
}

std::string commit_text(const History::Commit& commit) {
  return commit.id.substr(0, 10) + " " + commit.subject;
}

/// Since the last break. Its height stands for 5% at least, so that a trifle looks like one.
std::string trend_of(const History::Series& series) {
  static constexpr std::array bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const auto points =
      std::span(series.points).subspan(series.breaks.empty() ? 0 : series.breaks.back().point);
  const auto [low, high] = std::ranges::minmax(points, {}, &History::Point::value);
  const std::size_t width = std::min<std::size_t>(points.size(), 20);
  std::string text;
  for (std::size_t i = 0; i < width; ++i) {
    const double value =
        points[i * (points.size() - 1) / std::max<std::size_t>(width - 1, 1)].value;
    const double height =
        (value - low.value) / std::max({high.value - low.value, 0.05 * high.value, 1e-9});
    text += bars.at(static_cast<std::size_t>(std::fmin(std::round(7 * height), 7)));
  }
  return text;
}

Table trends_table(const History& history) {
  Table table{{{"From"},
               {"To"},
               {"Change"},
               {"Steps"},
               {"Trend", Table::Align::left},
               {"Benchmark", Table::Align::name}}};
  for (const History::Series& series : history.benchmarks) {
    const Change change = series.overall();
    table.rows.push_back({amount(change.before), amount(change.after), relative_change(change),
                          grouped(std::ssize(series.steps)), trend_of(series), series.name});
  }
  return table;
}

std::string move_text(const History::Move& move) {
  const Change& change = move.step->change;
  return fmt::format("{}: {} to {} ({})", abbreviate(move.series->name, 80), amount(change.before),
                     amount(change.after),
                     change.before > 0 ? relative_change(change) : signed_amount(change.delta));
}

void add_step(Document& document, const History& history, std::uint32_t commit,
              const std::vector<History::Move>& moves, const ReportOptions& options) {
  constexpr std::size_t most_named = 3;
  document.blocks.emplace_back(Document::Heading{commit_text(history.commits[commit])});
  std::vector<std::string> named;
  for (const History::Move& move : moves | std::views::take(most_named)) {
    named.push_back(move_text(move));
  }
  if (moves.size() > most_named) {
    named.push_back(fmt::format("and {} more", moves.size() - most_named));
  }
  std::vector<std::string> lines{join(named, "; ") + "."};
  const auto priced = history.priced.find(commit);
  const bool has_causes = priced != history.priced.end() && !priced->second.causes.empty();
  if (const std::vector<DiffRow>& rows = moves[0].step->functions; !has_causes && !rows.empty()) {
    lines[0] += fmt::format(" The largest change is in {}, {}.", short_name(rows[0].name, 60),
                            signed_amount(rows[0].cost.delta));
  }
  append(lines, step_notes(history, *moves[0].series, *moves[0].step));
  append(lines, pricing_notes(history, commit));
  document.add_lines(std::move(lines));
  if (has_causes) CauseWriter(priced->second).add_causes(document, 3, 2, options.source_url);
}

void add_latest_steps(Document& document, const History& history, const ReportOptions& options) {
  const auto moves = history.moves();
  for (const auto& [commit, own] : moves | std::views::take(options.top)) {
    add_step(document, history, commit, own, options);
  }
  if (moves.size() <= options.top) return;
  document.add_lines(
      {fmt::format("That leaves out {}; --top shows more.",
                   count_of(static_cast<std::int64_t>(moves.size() - options.top), "step"))});
}

std::vector<std::string> break_lines(const History& history) {
  std::set<std::pair<std::uint32_t, std::string>> breaks;
  for (const History::Series& series : history.benchmarks) {
    for (const auto& [point, reason] : series.breaks) {
      breaks.emplace(series.points[point].commit, reason);
    }
  }
  std::vector<std::string> lines;
  lines.reserve(breaks.size() + 1);
  for (const auto& [commit, reason] : breaks) {
    lines.push_back(
        fmt::format("There is a break at {}: {}.", commit_text(history.commits[commit]), reason));
  }
  if (!lines.empty()) lines.emplace_back("Each benchmark's trend starts at its last break.");
  return lines;
}

Json series_json(const History& history, const History::Series& series) {
  Json points = Json::array();
  for (const History::Point& point : series.points) {
    if (history.has_lead_in && point.commit == 0) continue;
    points.push_back(
        {{"commit", history.commits[point.commit].id}, {"per_iteration", point.value}});
  }
  Json steps = Json::array();
  for (const History::Step& step : series.steps) {
    Json functions = Json::array();
    for (const DiffRow& row : step.functions) {
      functions.push_back({{"name", row.name}, {"object", row.object}, {"delta", row.cost.delta}});
    }
    steps.push_back({{"commit", commit_at(history, series, step.point).id},
                     {"delta", step.change.delta},
                     {"layout_delta", step.layout},
                     {"since", commit_at(history, series, step.point - 1).id},
                     {"functions", std::move(functions)},
                     {"notes", step_notes(history, series, step)}});
  }
  Json breaks = Json::array();
  for (const auto& [point, reason] : series.breaks) {
    breaks.push_back({{"commit", commit_at(history, series, point).id}, {"reason", reason}});
  }
  Json json{{"name", series.name}, {"points", nullptr}, {"steps", nullptr}, {"breaks", nullptr}};
  json["points"] = std::move(points);
  json["steps"] = std::move(steps);
  json["breaks"] = std::move(breaks);
  return json;
}

std::string history_json(const History& history) {
  Json top{{"format", "tallygrind-trends"}, {"version", 1}, {"warnings", history.warnings}};
  auto moves = history.moves();
  for (std::uint32_t index = history.has_lead_in ? 1 : 0; index < history.commits.size(); ++index) {
    const History::Commit& commit = history.commits[index];
    Json& json = top["commits"].emplace_back(
        Json{{"id", commit.id}, {"subject", commit.subject}, {"date", commit.date}});
    if (commit.carried) json["carried"] = *commit.carried;
    for (const auto& [series, step] : moves[index]) {
      json["moved"].push_back({{"name", series->name}, {"delta", step->change.delta}});
    }
    if (history.priced.contains(index)) {
      json["causes"] = causes_json(history.priced.at(index).causes);
    }
  }
  return json_text(std::move(top), history.benchmarks.size(),
                   [&](std::size_t i) { return series_json(history, history.benchmarks[i]); });
}

}  // namespace

Document history_heading(const History& history) {
  Document document{{Document::Title{
      fmt::format("History of {} over {}", count_of(std::ssize(history.benchmarks), "benchmark"),
                  count_of(std::ssize(history.commits), "commit"))}}};
  document.add_lines(
      {fmt::format("The figures are instructions per iteration, from {} ({}) to {} ({}).",
                   history.commits.at(0).id.substr(0, 10), history.commits[0].date,
                   history.commits.back().id.substr(0, 10), history.commits.back().date)});
  constexpr std::size_t most_named = 10;
  std::vector<std::string> changes;
  for (std::size_t i = history.commits.size(); i-- > 1;) {
    if (history.differ_in_carried(i - 1, i)) changes.push_back(history.commits[i].id.substr(0, 10));
  }
  if (changes.size() > most_named) {
    changes[most_named] = fmt::format("and {} earlier commits", changes.size() - most_named);
    changes.resize(most_named + 1);
  }
  if (!changes.empty()) {
    document.add_lines({fmt::format("The carried files changed at {}.", join(changes, ", "))});
  }
  return document;
}

std::vector<std::string> step_notes(const History& history, const History::Series& series,
                                    const History::Step& step) {
  std::vector<std::string> notes;
  if (!step.note.empty()) notes.push_back(step.note);
  if (step.layout != 0) {
    notes.push_back(fmt::format("Of that, {} comes only from where things lie in memory.",
                                signed_amount(step.layout)));
  }
  std::int64_t between = -1;
  for (std::size_t commit = series.points[step.point - 1].commit + 1;
       commit <= series.points[step.point].commit; ++commit) {
    between += 1 + static_cast<std::int64_t>(history.commits[commit].gap);
  }
  if (between > 0) {
    notes.push_back(fmt::format("The cause may also be in the {} before it without a figure.",
                                count_of(between, "commit")));
  }
  return notes;
}

std::vector<std::string> pricing_notes(const History& history, std::uint32_t commit) {
  const auto priced = history.priced.find(commit);
  if (priced == history.priced.end()) {
    return {fmt::format("For its causes, show that commit alone, as {}^!.",
                        history.commits[commit].id.substr(0, 10))};
  }
  std::vector<std::string> notes = priced->second.warnings;
  if (std::string rest = CauseWriter(priced->second).unexplained(); !rest.empty()) {
    notes.push_back(std::move(rest));
  }
  return notes;
}

std::string history_report(const History& history, const ReportOptions& options) {
  if (options.format == Format::json) return history_json(history);
  if (options.format == Format::html) return history_page(history);
  Document document = history_heading(history);
  document.add_table(trends_table(history));
  document.add_lines(break_lines(history));
  add_latest_steps(document, history, options);
  return options.format == Format::markdown ? document.to_markdown()
                                            : document.to_text({options.width, options.colour});
}

}  // namespace tallygrind::detail
