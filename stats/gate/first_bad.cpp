#include "stats/gate/first_bad.hpp"

#include <algorithm>

namespace tallygrind::detail {

Comparison blamed_on_commit(Comparison since_good, Comparison since_parent) {
  for (BenchmarkDiff& diff : since_parent.benchmarks) {
    const auto sum = std::ranges::find(since_good.benchmarks, diff.name, &BenchmarkDiff::name);
    if (sum == since_good.benchmarks.end()) continue;
    for (Finding& finding : sum->findings) {
      if (finding.kind != Finding::Kind::regression) continue;
      finding.message.resize(finding.message.size() - finding.blame.size());
      finding.message.insert(0, "Since the good commit: ");
      finding.blame.clear();
    }
    diff.verdict = sum->verdict;
    diff.findings = sum->findings;
    diff.since_good = {*sum};
  }
  since_parent.findings = std::move(since_good.findings);
  return since_parent;
}

}  // namespace tallygrind::detail
