#include <algorithm>
#include <array>

#include "stats/report/answer.hpp"
#include "stats/report/formats.hpp"
#include "stats/report/pivot.hpp"

namespace tallygrind::detail {
namespace {

/// What a reader takes in without scrolling.
constexpr std::ptrdiff_t most_report_lines = 30;

/// From the most that is ever shown down to what always fits. The order is that of `Room`.
constexpr std::array<Room, 7> rooms{{{4, 3, 8, 3, 6, 3, 16},
                                     {4, 2, 6, 1, 4, 2, 10},
                                     {4, 1, 4, 1, 3, 2, 6},
                                     {4, 1, 3, 0, 2, 1, 3},
                                     {3, 1, 2, 0, 2, 1, 3},
                                     {2, 1, 2, 0, 1, 1, 2},
                                     {1, 1, 1, 0, 1, 1, 1}}};

bool fits(const Document& document, const ReportOptions& options) {
  // A fold takes a line of its own, after an empty one.
  return options.format == Format::markdown
             ? std::ranges::count(document.to_markdown(), '\n') <= most_report_lines - 2
             : std::ranges::count(document.to_text({options.width}), '\n') <= most_report_lines;
}

void add_tables(Document& document, const Comparison& comparison, const ReportOptions& options,
                const std::set<std::string>& said) {
  const bool has_summary = comparison.benchmarks.size() > 1;
  std::vector<const BenchmarkDiff*> listed = notable_first(comparison);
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
      add_benchmark_details(document, *diff, comparison.options, options, said);
    }
  }
}

Document in_full(const Comparison& comparison, const ReportOptions& options) {
  Answer answer = answer_of(comparison, {.has_tables = true}, options.source_url);
  add_tables(answer.document, comparison, options, answer.said);
  return std::move(answer.document);
}

/// Where one benchmark is all that there is to tell of, its tables are part of the answer.
std::optional<Document> of_one_benchmark(const Comparison& comparison, ReportOptions options) {
  const std::vector<const BenchmarkDiff*> notable = notable_first(comparison);
  const bool is_alone = comparison.benchmarks.size() == 1;
  if (is_alone && !comparison.gated) return in_full(comparison, options);
  if (notable.size() != 1 ||
      (comparison.gated && (!comparison.causes.empty() || !notable[0]->acceptance.empty() ||
                            (!is_alone && notable[0]->passed())))) {
    return std::nullopt;
  }
  for (const std::size_t top : {options.top, std::size_t{6}, std::size_t{3}}) {
    options.top = std::min(options.top, top);
    if (Document document = in_full(comparison, options); fits(document, options)) return document;
  }
  return std::nullopt;
}

}  // namespace

Document comparison_document(const Comparison& comparison, const ReportOptions& options) {
  const DiffOptions& view = comparison.options;
  const bool asks_for_tables = options.details || !options.rows.empty() || view.inclusive ||
                               view.by != Grouping::function || !view.event.empty();
  if (asks_for_tables) return in_full(comparison, options);
  if (std::optional<Document> document = of_one_benchmark(comparison, options)) {
    return std::move(*document);
  }
  Answer answer;
  for (const Room& room : rooms) {
    answer = answer_of(comparison, room, options.source_url);
    if (fits(answer.document, options)) break;
  }
  Document& document = answer.document;
  if (options.format != Format::markdown || notable_first(comparison).empty()) return document;
  document.blocks.emplace_back(Document::Fold{"Details"});
  if (answer.is_whole) {
    add_tables(document, comparison, options, answer.said);
  } else {
    const Document whole = in_full(comparison, options);
    document.blocks.insert(document.blocks.end(), whole.blocks.begin() + 1, whole.blocks.end());
  }
  return document;
}

}  // namespace tallygrind::detail
