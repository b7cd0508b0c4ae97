#include "stats/report/subjects.hpp"

#include <algorithm>
#include <tallygrind/error.hpp>

namespace tallygrind::detail {

std::optional<Tally> Subject::functions() const {
  DiffOptions inlined{.by = Grouping::inlined, .event = view.event, .noise = view.noise};
  if (is_compared()) return tally(explaining(pair.sides(), view.event), inlined);
  const std::optional<CallgrindStats>& counts = latest().counts;
  if (!counts ||
      (diff != nullptr && !view.event.empty() && !counts->profile.find_event(view.event))) {
    return std::nullopt;
  }
  inlined.noise = pair.noise(view.noise);
  return tally(explaining({&*counts, &*counts}, view.event), inlined);
}

std::vector<Subject> subjects_of(const Result& result, const ReportOptions& options) {
  std::vector<Subject> subjects;
  subjects.reserve(result.benchmarks.size());
  for (const Benchmark& benchmark : result.benchmarks) {
    const Pair pair{&benchmark, &benchmark};
    subjects.push_back({pair, nullptr, {.event = options.event, .noise = pair.noise({})}});
  }
  return subjects;
}

std::vector<Subject> subjects_of(const Comparison& comparison, const Result& before,
                                 const Result& after) {
  const std::vector<Pair> pairs = pair_up(before, after, comparison.options.renamed);
  if (!std::ranges::equal(pairs, comparison.benchmarks, {}, &Pair::name, &BenchmarkDiff::name)) {
    throw UsageError("the comparison was not made of these two results.");
  }
  std::vector<Subject> subjects;
  subjects.reserve(pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const BenchmarkDiff& diff = comparison.benchmarks[i];
    subjects.push_back(
        {pairs[i],
         &diff,
         {.event = diff.events.empty() ? comparison.options.event : diff.events[0].event,
          .noise = diff.noise},
         comparison.options,
         comparison.gated});
  }
  return subjects;
}

}  // namespace tallygrind::detail
