#include "stats/gate/acceptance.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "stats/text/strings.hpp"

namespace tallygrind::detail {

bool Acceptance::covers(std::string_view benchmark) const {
  const auto names_it = [&](std::string_view pattern) {
    return glob_match(pattern, benchmark) || is_case_of(benchmark, pattern);
  };
  const std::string listed = replace_all(names, ", ", "\n");
  return names_it(names) || std::ranges::any_of(split(listed, "\n"), names_it);
}

bool Acceptance::covers(const std::string& benchmark, const Renames& renamed,
                        const Result& latest) const {
  for (const auto& [from, to] : renamed) {
    for (const std::string& later : later_names(from, renamed)) {
      if (!is_case_of(benchmark, later)) continue;
      const std::string former = from + benchmark.substr(later.size());
      if (covers(former) && !has_benchmark(latest, former)) return true;
    }
  }
  return covers(benchmark);
}

void accept(Comparison& comparison, const std::vector<Acceptance>& acceptances,
            const Renames& renamed, const Result& latest) {
  using enum Finding::Kind;
  for (const Acceptance& acceptance : acceptances) {
    const std::string commit = acceptance.commit.id.substr(0, 10);
    bool covers_any = false;
    for (BenchmarkDiff& diff : comparison.benchmarks) {
      if (!acceptance.covers(diff.name, renamed, latest)) continue;
      covers_any = true;
      for (Finding& finding : diff.findings) {
        const Finding::Kind kind = finding.kind;
        if (finding.allowed || (kind != regression && kind != added && kind != missing)) continue;
        finding.allowed = true;
        finding.message.insert(
            0, fmt::format("Commit {} ({}) accepts this. ", commit, acceptance.commit.subject));
      }
    }
    if (covers_any) continue;
    comparison.warnings.push_back(fmt::format("\"{}: {}\" in commit {} names no benchmark.",
                                              accepting_trailer, acceptance.names, commit));
  }
}

}  // namespace tallygrind::detail
