#include "stats/profile/rewrite.hpp"
#include "stats/report/formats.hpp"
#include "stats/text/json_writer.hpp"
#include "stats/text/numbers.hpp"

namespace tallygrind::detail {
namespace {

constexpr auto one_line = JsonWriter::Layout::one_line;

/// "l1-read-misses" for D1mr.
std::string slug(std::string_view event) {
  std::string text = event_label(event);
  for (char& c : text) {
    c = std::isalnum(static_cast<unsigned char>(c)) != 0 ? static_cast<char>(std::tolower(c)) : '-';
  }
  return text;
}

}  // namespace

// The Bencher Metric Format: benchmark, then measure, then value. Latency is in nanoseconds.
std::string bencher_json(const NamedSummaries& benchmarks) {
  JsonWriter json;
  json.begin_object();
  for (const auto& [name, summary] : benchmarks) {
    if (summary.events.empty() && !summary.time) continue;
    json.key(name).begin_object();
    for (const auto& [event, value] : summary.events) {
      json.key(slug(event)).begin_object(one_line).field("value", value).end();
    }
    if (const auto& time = summary.time) {
      json.key("latency").begin_object(one_line).field("value", time->median_ns());
      json.field("lower_value", time->q1_ns()).field("upper_value", time->q3_ns()).end();
    }
    json.end();
  }
  return std::move(json.end()).finish();
}

// For github-action-benchmark's customSmallerIsBetter, which has one value under each name.
std::string github_benchmark_json(const NamedSummaries& benchmarks) {
  JsonWriter json;
  json.begin_array();
  for (const auto& [name, summary] : benchmarks) {
    for (std::size_t i = 0; i < summary.events.size(); ++i) {
      const auto& [event, value] = summary.events[i];
      if (i != 0 && value == 0) continue;
      json.begin_object(one_line).field("name",
                                        i == 0 ? name : fmt::format("{} ({})", name, slug(event)));
      json.field("unit", slug(event)).field("value", value).end();
    }
    if (const auto& time = summary.time) {
      json.begin_object(one_line)
          .field("name", summary.events.empty() ? name : name + " (time)")
          .field("unit", "ns");
      json.field("value", time->median_ns()).field("range", "IQR " + amount(time->iqr_ns())).end();
    }
  }
  return std::move(json.end()).finish();
}

}  // namespace tallygrind::detail
