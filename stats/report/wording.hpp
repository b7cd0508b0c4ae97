#pragma once

#include <algorithm>

#include "stats/counts/cycles.hpp"
#include "stats/counts/scopes.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/report/formats.hpp"
#include "stats/result/json.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"

/// Phrases and measures that several reports share.
namespace tallygrind::detail {

/// How wide the names in `column` may be beside the rest of `table`.
inline std::size_t name_width(const ReportOptions& options, const Table& table,
                              std::size_t column) {
  const std::size_t others = table.width_without(column);
  return std::max(Terminal{options.width}.table_width(), others + 24) - others;
}

/// A report has one figure for cycles: the model's, where there is one.
inline bool is_superseded(std::string_view event, const std::vector<std::string>& events) {
  return event == cycles_event && std::ranges::count(events, modelled_cycles_event) != 0;
}

/// Adds what should be said of figures of `scope` to `caveats`, once.
inline void add_caveat(std::vector<std::string>& caveats, Scope scope) {
  if (!words_for(scope).caveat.empty()) add_once(caveats, words_for(scope).caveat);
}

inline std::string_view shown_status(const Benchmark& benchmark) {
  if (benchmark.counts && !benchmark.counts->complete) return "incomplete";
  return benchmark.counts && !benchmark.counts->stable() ? "unstable"
                                                         : status_name(benchmark.status);
}

inline std::string relative_change(const Change& change) {
  return change.before > 0 ? signed_percent(change.delta / change.before) : "";
}

inline Tone tone_of(Verdict verdict) {
  if (verdict == Verdict::regressed || verdict == Verdict::failed) return Tone::bad;
  return verdict == Verdict::improved ? Tone::good : Tone::plain;
}

/// Under a gate, only what breaks a limit is said to have regressed.
inline std::string_view shown_verdict(const BenchmarkDiff& diff, bool is_gated) {
  if (diff.latest.was_skipped) return "skipped";
  if (!is_gated || diff.verdict != Verdict::regressed) return to_string(diff.verdict);
  std::string_view word = "rose within the limit";
  for (const Finding& finding : diff.findings) {
    if (finding.kind != Finding::Kind::regression) continue;
    if (!finding.allowed) return to_string(diff.verdict);
    word = "rose as accepted";
  }
  return word;
}

inline Tone tone_of(const Change& change) {
  if (change.delta == 0) return Tone::plain;
  return change.delta > 0 ? Tone::bad : Tone::good;
}

inline std::string_view time_verdict(const TimeChange& time) {
  if (time.verdict == Verdict::inconclusive) return "inconclusive";
  if (time.verdict == Verdict::unchanged) return "no detectable change";
  return time.verdict == Verdict::regressed ? "slower" : "faster";
}

}  // namespace tallygrind::detail
