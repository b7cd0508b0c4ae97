#include <algorithm>
#include <array>
#include <tallygrind/comparison.hpp>

namespace tallygrind {

std::string_view to_string(Verdict verdict) {
  static constexpr std::array names{"unchanged", "improved", "regressed", "inconclusive",
                                    "added",     "removed",  "failed"};
  return names.at(static_cast<std::size_t>(verdict));
}

bool BenchmarkDiff::passed() const { return std::ranges::all_of(findings, &Finding::allowed); }

bool Comparison::passed() const {
  return std::ranges::all_of(findings, &Finding::allowed) &&
         std::ranges::all_of(benchmarks, &BenchmarkDiff::passed);
}

bool Comparison::has_regression() const {
  return std::ranges::any_of(benchmarks, [](const BenchmarkDiff& benchmark) {
    return std::ranges::any_of(benchmark.findings, [](const Finding& finding) {
      return finding.kind == Finding::Kind::regression && !finding.allowed;
    });
  });
}

}  // namespace tallygrind
