#pragma once

#include <tallygrind/report.hpp>

#include "stats/report/document.hpp"

/// One writer per format. None prints warnings; the command sends those to standard error.
namespace tallygrind::detail {

Document result_document(const Result& result, const ReportOptions& options);
Document comparison_document(const Comparison& comparison, const ReportOptions& options);
/// One benchmark's part of that.
void add_benchmark_details(Document& document, const BenchmarkDiff& diff, const DiffOptions& view,
                           const ReportOptions& options);

std::string comparison_json(const Comparison& comparison);

std::string result_csv(const Result& result);
std::string comparison_csv(const Comparison& comparison);

std::string result_junit(const Result& result, const ReportOptions& options);
std::string comparison_junit(const Comparison& comparison, const ReportOptions& options);

/// For services that keep a history, and so want only the latest figures.
using NamedSummaries = std::vector<std::pair<std::string, Summary>>;
std::string bencher_json(const NamedSummaries& benchmarks);
std::string github_benchmark_json(const NamedSummaries& benchmarks);

}  // namespace tallygrind::detail
