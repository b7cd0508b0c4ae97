#include "stats/gate/first_bad.hpp"

#include <algorithm>

#include "stats/compare/blame_text.hpp"

namespace tallygrind::detail {

Comparison blamed_on_commit(Comparison since_good, Comparison since_parent) {
  for (BenchmarkDiff& diff : since_parent.benchmarks) {
    const auto sum = std::ranges::find(since_good.benchmarks, diff.name, &BenchmarkDiff::name);
    if (sum == since_good.benchmarks.end()) continue;
    for (Finding& finding : sum->findings) {
      if (finding.kind != Finding::Kind::regression) continue;
      std::string& message = finding.message;
      message = "Since the good commit: " +
                message.substr(0, message.rfind(" " + std::string(blame_lead)));
    }
    diff.verdict = sum->verdict;
    diff.findings = sum->findings;
    diff.since_good = {*sum};
  }
  since_parent.findings = std::move(since_good.findings);
  return since_parent;
}

}  // namespace tallygrind::detail
