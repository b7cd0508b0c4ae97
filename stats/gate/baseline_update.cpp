#include <algorithm>
#include <tallygrind/error.hpp>

#include "stats/compare/pairs.hpp"
#include "stats/gate/rules.hpp"
#include "stats/result/baseline.hpp"

namespace tallygrind::detail {
namespace {

/// A baseline without figures would make later gates fail, or worse, pass.
void require_acceptable(const Result& result, const GateConfig& config) {
  if (result.shard && result.shard->count > 1) {
    throw Error(
        "the new result is one shard. Merge them all first, or the baseline would lose the rest.");
  }
  if (std::ranges::count(result.benchmarks, Status::ok, &Benchmark::status) == 0) {
    throw Error("the new result has no figures to accept.");
  }
  const Comparison with_itself = check(result, result, config);
  for (const Finding::Kind kind :
       {Finding::Kind::failed, Finding::Kind::unstable, Finding::Kind::incomplete}) {
    for (const BenchmarkDiff& benchmark : with_itself.benchmarks) {
      const auto finding = std::ranges::find(benchmark.findings, kind, &Finding::kind);
      if (finding == benchmark.findings.end() || finding->allowed) continue;
      throw Error(fmt::format("{} cannot be accepted. {} (--allow {} lets this pass.)",
                              benchmark.name, finding->message, kind_name(kind)));
    }
  }
}

/// As when the new result was only timed by mistake.
void require_nothing_lost(const Pair& pair, const Rule& rule) {
  if (!pair.is_measured() || allows(rule, Finding::Kind::nothing_to_compare)) return;
  std::string lost = pair.before->time && !pair.after->time ? "times" : "";
  if (pair.before->counts && !rule.time->is_set()) lost.clear();
  for (const auto& [event, limit] : rule.events) {
    if (pair.is_counted() && pair.before->counts->profile.find_event(event) &&
        !pair.after->counts->profile.find_event(event)) {
      lost = "counts of " + event;
    }
  }
  if (pair.before->counts && !pair.after->counts) lost = "counts";
  if (lost.empty()) return;
  throw Error(fmt::format(
      "{} cannot be accepted: the baseline would lose its {}, which the new result lacks. "
      "(--allow nothing_to_compare lets this pass.)",
      pair.name(), lost));
}

}  // namespace
}  // namespace tallygrind::detail

namespace tallygrind {

std::string next_baseline(const Result* before, const Result& after, const GateConfig& config) {
  using namespace detail;
  require_acceptable(after, config);
  const Rules rules(config, benchmark_names(after));
  if (before != nullptr) {
    const Renames renamed = with_renames({}, *before, after, config.renamed).renamed;
    for (const Pair& pair : pair_up(*before, after, renamed)) {
      require_nothing_lost(pair, rules.of(pair.latest()));
    }
  }
  return to_baseline(after, [&](const Benchmark& one) { return rules.of(one).time->is_set(); });
}

}  // namespace tallygrind
