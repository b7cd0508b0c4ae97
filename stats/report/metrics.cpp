#include "stats/io/json_text.hpp"
#include "stats/report/formats.hpp"
#include "stats/text/hash.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/unicode.hpp"

namespace tallygrind::detail {
namespace {

/// "l1-read-misses" for D1mr.
std::string slug(const Summary& summary, std::size_t event) {
  std::string text = event < summary.descriptions.size() ? summary.descriptions[event].label
                                                         : summary.events[event].first;
  for (char& c : text) {
    c = std::isalnum(static_cast<unsigned char>(c)) != 0 ? static_cast<char>(std::tolower(c)) : '-';
  }
  return text;
}

/// Bencher refuses a name of over 1,024 bytes. The hash keeps shortened ones apart.
std::string bencher_name(const std::string& name) {
  constexpr std::size_t most_bytes = 1024;
  const std::string text = valid_utf8(name);
  if (text.size() <= most_bytes) return name;
  const std::string end = "... #" + short_hash(name);
  std::size_t kept = most_bytes - end.size();
  while (valid_utf8(text.substr(0, kept)).size() != kept) --kept;
  return text.substr(0, kept) + end;
}

}  // namespace

// The Bencher Metric Format: benchmark, then measure, then value. Latency is in nanoseconds.
std::string bencher_json(const NamedSummaries& benchmarks) {
  Json json = Json::object();
  for (const auto& [name, summary] : benchmarks) {
    if (summary.events.empty() && !summary.time) continue;
    Json& measures = json[bencher_name(name)];
    for (std::size_t i = 0; i < summary.events.size(); ++i) {
      measures[slug(summary, i)]["value"] = summary.events[i].second;
    }
    if (const auto& time = summary.time) {
      measures["latency"] = {{"value", time->median_ns()},
                             {"lower_value", time->q1_ns()},
                             {"upper_value", time->q3_ns()}};
    }
  }
  return json_text(json);
}

// For github-action-benchmark's customSmallerIsBetter, which has one value under each name.
std::string github_benchmark_json(const NamedSummaries& benchmarks) {
  Json json = Json::array();
  for (const auto& [name, summary] : benchmarks) {
    for (std::size_t i = 0; i < summary.events.size(); ++i) {
      const double value = summary.events[i].second;
      if (i != 0 && value == 0) continue;
      const std::string unit = slug(summary, i);
      json.push_back({{"name", i == 0 ? name : fmt::format("{} ({})", name, unit)},
                      {"unit", unit},
                      {"value", value}});
    }
    if (const auto& time = summary.time) {
      json.push_back({{"name", summary.events.empty() ? name : name + " (time)"},
                      {"unit", "ns"},
                      {"value", time->median_ns()},
                      {"range", "IQR " + amount(time->iqr_ns())}});
    }
  }
  return json_text(json);
}

}  // namespace tallygrind::detail
