#include <algorithm>
#include <cmath>
#include <set>

#include "stats/compare/cycle_reasons.hpp"
#include "stats/gate/rules.hpp"
#include "stats/report/causes_section.hpp"
#include "stats/report/pivot.hpp"
#include "stats/report/sweeps.hpp"
#include "stats/report/wording.hpp"
#include "stats/result/conditions.hpp"
#include "stats/text/printable.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

using Align = Table::Align;

bool is_notable(const BenchmarkDiff& diff) {
  const auto moved = [](const EventChange& event) {
    return event.all.delta != 0 || event.denoised.delta != 0;
  };
  return diff.verdict != Verdict::unchanged || !diff.rows.empty() || !diff.findings.empty() ||
         !diff.notes.empty() || std::ranges::any_of(diff.events, moved) ||
         (diff.time && diff.time->verdict != Verdict::unchanged);
}

/// Those that fail the gate, then by the size of their relative change.
std::vector<const BenchmarkDiff*> notable_first(const Comparison& comparison) {
  std::vector<const BenchmarkDiff*> notable;
  for (const BenchmarkDiff& diff : comparison.benchmarks) {
    if (is_notable(diff) || comparison.benchmarks.size() == 1) notable.push_back(&diff);
  }
  std::ranges::stable_sort(notable, {}, [](const BenchmarkDiff* diff) {
    double size = diff->time ? diff->time->estimate : 0;
    if (!diff->events.empty()) {
      size =
          diff->events[0].judged().delta / std::max(std::abs(diff->events[0].denoised.before), 1.0);
    }
    return std::tuple(diff->passed(), diff->verdict != Verdict::failed, -std::abs(size));
  });
  return notable;
}

std::string verdict_line(const Comparison& comparison) {
  if (const auto& commit = comparison.first_bad_commit) {
    return fmt::format("First commit {}: {} {}",
                       comparison.seeks_improvement ? "with the improvement" : "over the limit",
                       commit->id, commit->subject);
  }
  std::map<std::pair<int, std::string_view>, std::int64_t> counts;
  for (const BenchmarkDiff& diff : comparison.benchmarks) {
    using enum Verdict;
    constexpr std::array order{failed, regressed, improved, inconclusive,
                               added,  removed,   unchanged};
    ++counts[{static_cast<int>(std::ranges::find(order, diff.verdict) - order.begin()),
              shown_verdict(diff, comparison.gated)}];
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [kind, count] : counts) {
    parts.push_back(fmt::format("{} {}", grouped(count), kind.second));
  }
  std::string tally = parts.empty() ? "no benchmarks" : join(parts, ", ");
  if (const auto noisy =
          std::ranges::count_if(comparison.benchmarks, &BenchmarkDiff::has_rise_in_noise)) {
    tally += fmt::format("; {} rose much in noisy symbols, which no limit sees", grouped(noisy));
  }
  const auto& diffs = comparison.benchmarks;
  if (const auto disagreeing = std::ranges::count_if(diffs, cycles_disagree); disagreeing != 0) {
    tally += diffs.size() == 1
                 ? "; instructions and cycles disagree: " + cycles_against_instructions(diffs[0])
                 : fmt::format("; instructions and cycles disagree in {}", grouped(disagreeing));
  }
  if (std::ranges::count(comparison.findings, Finding::Kind::broken_base, &Finding::kind) != 0) {
    tally = "the old side is broken, so nothing was compared";
  }
  if (!comparison.gated) return fmt::format("Result: {}.", tally);
  return fmt::format("Gate {}: {}.", comparison.passed() ? "passed" : "FAILED", tally);
}

Document::Title title_of(const Comparison& comparison) {
  if (!comparison.gated) return {verdict_line(comparison)};
  return {verdict_line(comparison), comparison.passed() ? Tone::good : Tone::bad};
}

std::vector<std::string> revision_lines(const Comparison& comparison) {
  const auto line = [](std::string_view side, const Comparison::Revision& revision) {
    const auto& commit = revision.commit;
    if (!commit) return fmt::format("{}: {}", side, revision.name);
    return fmt::format("{}: {}{} {}", side,
                       commit->id.starts_with(revision.name) ? "" : revision.name + ", at ",
                       commit->id.substr(0, 10), commit->subject);
  };
  const auto& revisions = comparison.revisions;
  if (!revisions) return {};
  std::vector<std::string> lines{line("Old", revisions->first), line("New", revisions->second)};
  lines.insert(lines.end(), comparison.notes.begin(), comparison.notes.end());
  return lines;
}

std::vector<std::string> condition_lines(const Comparison& comparison) {
  // Cases can each differ in their own way, and must not crowd out another kind of difference.
  constexpr std::size_t most_of_a_kind = 3;
  std::map<std::string_view, std::size_t> seen;
  std::vector<std::string> lines;
  for (const Comparison::Condition& condition : comparison.conditions) {
    if (++seen[condition.key] <= most_of_a_kind) {
      lines.push_back(fmt::format("The sides differ in {}: \"{}\" against \"{}\".",
                                  label_of(condition), condition.before, condition.after));
    }
  }
  if (!lines.empty()) lines.back() += " So a change may not come from the code.";
  return lines;
}

void add_finding_lines(Document& document, const Comparison& comparison,
                       const std::vector<const BenchmarkDiff*>& diffs) {
  add_causes(document, comparison);
  std::vector<std::string> lines;
  const auto add = [&](const Finding& finding, const std::string& subject) {
    std::string line =
        fmt::format("{} {}{}", finding.allowed ? "Allowed:" : "FAIL", subject, finding.message);
    if (!finding.allowed && finding.kind != Finding::Kind::regression) {
      line += fmt::format(" (--allow {} lets this pass.)", kind_name(finding.kind));
    }
    lines.push_back(std::move(line));
  };
  for (const Finding& finding : comparison.findings) add(finding, "");
  std::set<Finding::Kind> kinds;
  Document::Verbatim acceptances;
  for (const BenchmarkDiff* diff : diffs) {
    if (!diff->acceptance.empty()) acceptances.lines.push_back(diff->acceptance);
    for (const Finding& finding : diff->findings) {
      add(finding, abbreviate(diff->name, 120) + ": ");
      if (!finding.allowed) kinds.insert(finding.kind);
    }
  }
  using enum Finding::Kind;
  const bool is_unpaired = kinds.contains(added) || kinds.contains(missing);
  if (kinds.contains(added) && kinds.contains(missing)) {
    lines.emplace_back("If a benchmark was renamed, pair the two with --rename OLD=NEW.");
  }
  if (!comparison.revisions && is_unpaired) {
    lines.emplace_back("If that is meant, update the baseline file with --accept.");
  }
  if (!acceptances.lines.empty()) {
    lines.emplace_back(
        "If that is meant, say so in the message of a new commit, which may be empty:");
  }
  document.add_lines(std::move(lines));
  if (!acceptances.lines.empty()) document.blocks.emplace_back(std::move(acceptances));
}

Table summary_table(const std::vector<const BenchmarkDiff*>& diffs, bool is_gated) {
  Table table{{{"Verdict", Align::left},
               {"Old"},
               {"New"},
               {"Change"},
               {""},
               {"Of it layout"},
               {"Time"},
               {"Benchmark", Align::name}}};
  for (const BenchmarkDiff* diff : diffs) {
    std::vector<std::string>& cells = table.rows.emplace_back(table.columns.size());
    cells[0] = shown_verdict(*diff, is_gated);
    cells[7] = diff->name;
    table.tones.push_back(tone_of(diff->verdict));
    if (!diff->events.empty()) {
      const Change& change = diff->events[0].denoised;
      std::ranges::copy(std::vector{amount(change.before), amount(change.after),
                                    signed_amount(change.delta), relative_change(change)},
                        cells.begin() + 1);
      const double layout = diff->events[0].layout_delta;
      if (layout != 0) cells[5] = signed_amount(layout);
    }
    if (const auto& time = diff->time) {
      const bool is_clear =
          time->verdict == Verdict::regressed || time->verdict == Verdict::improved;
      cells[6] = is_clear ? signed_percent(time->estimate) : time_verdict(*time);
    }
  }
  table.drop_empty_columns();
  return table;
}

}  // namespace

Document verdict_document(const Comparison& comparison) {
  Document document{{title_of(comparison)}};
  document.add_lines(revision_lines(comparison));
  document.add_lines(condition_lines(comparison));
  add_finding_lines(document, comparison, notable_first(comparison));
  document.add_lines(changes_of_growth(sweeps_of(comparison)));
  return document;
}

Document comparison_document(const Comparison& comparison, const ReportOptions& options) {
  // A terminal shows the end of a report, and a comment its start.
  const bool verdict_first = options.format == Format::markdown;
  const std::vector<const BenchmarkDiff*> diffs = notable_first(comparison);
  Document document = verdict_first ? verdict_document(comparison) : Document();
  if (!verdict_first) document.add_lines(condition_lines(comparison));
  const bool has_summary = comparison.benchmarks.size() > 1;
  std::vector<const BenchmarkDiff*> listed = diffs;
  if (!options.rows.empty()) {
    // The matrix stands for its cells, but what fails the gate is still explained.
    const std::vector<const BenchmarkDiff*> others =
        add_pivot_tables(document, comparison, options);
    std::erase_if(listed, [&](const BenchmarkDiff* diff) {
      return diff->passed() && std::ranges::count(others, diff) == 0;
    });
  }
  if (has_summary) document.add_table(summary_table(listed, comparison.gated));
  for (const BenchmarkDiff* diff : listed) {
    const bool is_only_listed =
        diff->verdict == Verdict::added || diff->verdict == Verdict::removed;
    const bool has_details = !diff->events.empty() || diff->time || diff->findings.empty();
    if (has_details && (!has_summary || !is_only_listed)) {
      add_benchmark_details(document, *diff, comparison.options, options);
    }
  }
  std::vector<std::string> caveats;
  for (const BenchmarkDiff* diff : diffs) add_caveat(caveats, diff->latest.scope);
  document.add_lines(std::move(caveats));
  if (!verdict_first) {
    document.add_lines(changes_of_growth(sweeps_of(comparison)));
    document.add_lines(revision_lines(comparison));
    document.blocks.emplace_back(title_of(comparison));
    add_finding_lines(document, comparison, diffs);
  }
  return document;
}

}  // namespace tallygrind::detail
