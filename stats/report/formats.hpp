#pragma once

#include <set>
#include <tallygrind/report.hpp>

#include "stats/report/document.hpp"
#include "stats/report/subjects.hpp"
#include "stats/report/sweeps.hpp"

/// One writer per format. None prints warnings; the command sends those to standard error.
namespace tallygrind::detail {

Document result_document(const Result& result, const ReportOptions& options);
Document comparison_document(const Comparison& comparison, const ReportOptions& options);
/// One benchmark's part of that, without the notes and the blame that have been `said`.
void add_benchmark_details(Document& document, const BenchmarkDiff& diff, const DiffOptions& view,
                           const ReportOptions& options, const std::set<std::string>& said = {});

/// One benchmark's part of a result's, without its heading.
void add_benchmark(Document& document, const Benchmark& benchmark, const ReportOptions& options);

/// `top` starts the page, and its first block is the title. For a result, `comparison` is empty.
std::string html_page(const Document& top, const Comparison& comparison,
                      const std::vector<Subject>& subjects, const std::vector<Sweep>& sweeps,
                      const ReportOptions& options);
/// For flamegraph.pl and its kin; of a comparison, with the two columns of difffolded.pl.
std::string folded_stacks(const std::vector<Subject>& subjects);

std::string comparison_json(const Comparison& comparison);

std::string csv_cell(std::string_view content);
std::string result_csv(const Result& result);
std::string comparison_csv(const Comparison& comparison);

std::string result_junit(const Result& result, const ReportOptions& options);
std::string comparison_junit(const Comparison& comparison, const ReportOptions& options);

/// For services that keep a history, and so want only the latest figures.
using NamedSummaries = std::vector<std::pair<std::string, Summary>>;
std::string bencher_json(const NamedSummaries& benchmarks);
std::string github_benchmark_json(const NamedSummaries& benchmarks);

}  // namespace tallygrind::detail
