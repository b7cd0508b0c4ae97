#include <array>

#include "stats/compare/cycle_reasons.hpp"
#include "stats/gate/rules.hpp"
#include "stats/io/json_text.hpp"
#include "stats/report/causes_json.hpp"
#include "stats/report/formats.hpp"
#include "stats/report/sweeps.hpp"

namespace tallygrind::detail {
namespace {

Json with_change(Json json, const Change& change) {
  json["delta"] = change.delta;
  json["old"] = change.before;
  json["new"] = change.after;
  return json;
}

Json row_json(const DiffRow& row) {
  static constexpr std::array presences{"changed", "new", "vanished"};
  Json json = with_change({{"name", row.name}}, row.cost);
  json["object"] = row.object;
  json["status"] = presences.at(static_cast<std::size_t>(row.presence));
  if (row.calls) json["calls"] = with_change({}, *row.calls);
  for (const DiffRow& part : row.inlining) json["inlining"].push_back(row_json(part));
  return json;
}

Json blame_json(const Blame& blame) {
  Json json{{"name", blame.name}, {"object", blame.object}, {"delta", blame.delta}};
  if (!blame.file.empty()) json["file"] = blame.file;
  if (blame.line != 0) json["line"] = blame.line;
  if (blame.is_deleted) json["deleted"] = true;
  if (const auto& into = blame.into) {
    json["into"] = {{"name", into->name}, {"object", into->object}};
    if (into->more_calls) json["into"]["more_calls"] = *into->more_calls;
  }
  return json;
}

Json revision_json(const Comparison::Revision& revision) {
  Json json{{"name", revision.name}};
  if (const auto& commit = revision.commit) {
    json.update({{"id", commit->id}, {"subject", commit->subject}});
  }
  return json;
}

Json time_json(const TimeChange& time) {
  Json json{{"verdict", to_string(time.verdict)},
            {"median_ns", with_change({}, time.median_ns)},
            {"processes", {time.processes_before, time.processes_after}},
            {"relative", time.estimate}};
  if (!time.obstacle.empty()) json["reason"] = time.obstacle;
  if (time.verdict != Verdict::inconclusive) {
    json["interval"] = {time.low, time.high};
    json["p_value"] = time.p_value;
  }
  return json;
}

void add_findings(Json& json, bool passed, const std::vector<Finding>& findings) {
  json["passed"] = passed;
  json["findings"] = Json::array();
  for (const Finding& finding : findings) {
    json["findings"].push_back({{"kind", kind_name(finding.kind)},
                                {"allowed", finding.allowed},
                                {"message", finding.message}});
  }
}

Json benchmark_json(const BenchmarkDiff& diff, bool gated) {
  Json json{{"name", diff.name}, {"verdict", to_string(diff.verdict)}};
  if (diff.events.empty()) {
    json["delta"] = json["layout_delta"] = nullptr;
  } else {
    json["event"] = diff.events[0].event;
    json = with_change(std::move(json), diff.events[0].denoised);
    json["layout_delta"] = diff.events[0].layout_delta;
  }
  if (diff.unexplained != 0) json["unexplained"] = diff.unexplained;
  if (diff.has_rise_in_noise) json["rise_in_noise"] = true;
  if (cycles_disagree(diff)) json["cycles_disagree"] = true;
  if (diff.allocations) json["allocations"] = with_change({}, *diff.allocations);
  if (!diff.reason.empty()) json["reason"] = diff.reason;
  if (gated) add_findings(json, diff.passed(), diff.findings);
  if (!diff.acceptance.empty()) json["acceptance"] = diff.acceptance;
  json["events"] = Json::object();
  for (const EventChange& event : diff.events) {
    Json& change = json["events"][event.event] = with_change({}, event.denoised);
    if (event.layout_delta != 0) change["layout_delta"] = event.layout_delta;
    change["all"] = with_change({}, event.all);
  }
  if (diff.time) json["time"] = time_json(*diff.time);
  json["notes"] = diff.row_notes;
  for (const std::string& note : diff.notes) json["notes"].push_back(note);
  json["blame"] = Json::array();
  for (const Blame& blame : diff.blame) json["blame"].push_back(blame_json(blame));
  json["call_path"] = diff.call_path;
  Json& functions = json["functions"] = Json::array();
  for (const DiffRow& row : diff.rows) functions.push_back(row_json(row));
  if (diff.since_good.empty()) return json;
  // The figures of a bisection have always been against the good commit.
  Json sum = benchmark_json(diff.since_good[0], gated);
  for (const char* key : {"blame", "call_path"}) sum[key] = json[key];
  sum["since_parent"] = std::move(json);
  return sum;
}

}  // namespace

std::string comparison_json(const Comparison& comparison) {
  Json top{{"format", "tallygrind-comparison"}, {"version", 1}};
  if (const auto& commit = comparison.first_bad_commit) {
    top["first_bad_commit"] = {{"id", commit->id}, {"subject", commit->subject}};
  }
  if (const auto& revisions = comparison.revisions) {
    top["revisions"] = {{"old", revision_json(revisions->first)},
                        {"new", revision_json(revisions->second)}};
    top["notes"] = comparison.notes;
  }
  for (const Sweep& sweep : sweeps_of(comparison)) {
    top["sweeps"].push_back({{"name", sweep.name},
                             {"parameter", sweep.parameter},
                             {"old", sweep.before.value().fit.name()},
                             {"new", sweep.after.fit.name()},
                             {"changed", sweep.has_changed()}});
  }
  if (comparison.gated) add_findings(top, comparison.passed(), comparison.findings);
  top["causes"] = causes_json(comparison.causes);
  if (!comparison.unseen_edits.empty()) top["unseen_edits"] = comparison.unseen_edits;
  top["warnings"] = comparison.warnings;
  top["conditions"] = Json::array();
  for (const Comparison::Condition& condition : comparison.conditions) {
    top["conditions"].push_back(
        {{"key", condition.key}, {"old", condition.before}, {"new", condition.after}});
  }
  return json_text(std::move(top), comparison.benchmarks.size(), [&](std::size_t i) {
    return benchmark_json(comparison.benchmarks[i], comparison.gated);
  });
}

}  // namespace tallygrind::detail
