#include <array>
#include <cmath>

#include "stats/gate/rules.hpp"
#include "stats/report/formats.hpp"
#include "stats/text/json_writer.hpp"

namespace tallygrind::detail {
namespace {

constexpr auto one_line = JsonWriter::Layout::one_line;

void write_change(JsonWriter& json, const Change& change) {
  json.field("delta", change.delta).field("old", change.before).field("new", change.after);
}

void write_change(JsonWriter& json, std::string_view key, const Change& change) {
  write_change(json.key(key).begin_object(one_line), change);
  json.end();
}

void write_row(JsonWriter& json, const DiffRow& row) {
  static constexpr std::array presences{"changed", "new", "vanished"};
  write_change(json.begin_object(one_line).field("name", row.name), row.cost);
  json.field("object", row.object)
      .field("status", presences.at(static_cast<std::size_t>(row.presence)));
  if (row.calls) write_change(json, "calls", *row.calls);
  if (!row.inlining.empty()) {
    json.key("inlining").begin_array(one_line);
    for (const DiffRow& part : row.inlining) write_row(json, part);
    json.end();
  }
  json.end();
}

void write_time(JsonWriter& json, const TimeChange& time) {
  json.key("time").begin_object().field("verdict", to_string(time.verdict));
  write_change(json, "median_ns", time.median_ns);
  json.field("processes", std::vector{time.processes_before, time.processes_after})
      .field("relative", time.estimate);
  if (!time.obstacle.empty()) json.field("reason", time.obstacle);
  if (time.verdict != Verdict::inconclusive) {
    json.field("interval", std::vector{time.low, time.high}).field("p_value", time.p_value);
  }
  json.end();
}

void write_findings(JsonWriter& json, bool passed, const std::vector<Finding>& findings) {
  json.field("passed", passed).key("findings").begin_array();
  for (const Finding& finding : findings) {
    json.begin_object(one_line)
        .field("kind", kind_name(finding.kind))
        .field("allowed", finding.allowed)
        .field("message", finding.message)
        .end();
  }
  json.end();
}

void write_benchmark(JsonWriter& json, const BenchmarkDiff& diff, bool gated) {
  json.begin_object().field("name", diff.name).field("verdict", to_string(diff.verdict));
  if (diff.events.empty()) {
    json.field("delta", std::nan(""));
  } else {
    write_change(json.field("event", diff.events[0].event), diff.events[0].denoised);
  }
  if (!diff.reason.empty()) json.field("reason", diff.reason);
  if (gated) write_findings(json, diff.passed(), diff.findings);
  json.key("events").begin_object();
  for (const EventChange& event : diff.events) {
    write_change(json.key(event.event).begin_object(one_line), event.denoised);
    write_change(json, "all", event.all);
    json.end();
  }
  json.end();
  if (diff.time) write_time(json, *diff.time);
  json.field("notes", diff.notes).field("call_path", diff.call_path).key("functions").begin_array();
  for (const DiffRow& row : diff.rows) write_row(json, row);
  json.end().end();
}

}  // namespace

std::string comparison_json(const Comparison& comparison) {
  JsonWriter json;
  json.begin_object().field("format", "tallygrind-comparison").field("version", 1);
  if (const auto& commit = comparison.first_bad_commit) {
    json.key("first_bad_commit")
        .begin_object(one_line)
        .field("id", commit->id)
        .field("subject", commit->subject)
        .end();
  }
  if (comparison.gated) write_findings(json, comparison.passed(), comparison.findings);
  json.field("warnings", comparison.warnings).key("conditions").begin_array();
  for (const Comparison::Condition& condition : comparison.conditions) {
    json.begin_object(one_line)
        .field("key", condition.key)
        .field("old", condition.before)
        .field("new", condition.after)
        .end();
  }
  json.end().key("benchmarks").begin_array();
  for (const BenchmarkDiff& diff : comparison.benchmarks) {
    write_benchmark(json, diff, comparison.gated);
  }
  return std::move(json.end().end()).finish();
}

}  // namespace tallygrind::detail
