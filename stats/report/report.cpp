#include <tallygrind/error.hpp>

#include "stats/compare/pairs.hpp"
#include "stats/report/formats.hpp"
#include "stats/result/baseline.hpp"
#include "stats/result/json.hpp"

namespace tallygrind {
namespace {

std::string metrics(const detail::NamedSummaries& benchmarks, Format format) {
  return format == Format::bencher ? detail::bencher_json(benchmarks)
                                   : detail::github_benchmark_json(benchmarks);
}

}  // namespace

std::string report(const Result& result, const ReportOptions& options) {
  switch (options.format) {
    case Format::text:
      return detail::result_document(result, options).to_text(options.width);
    case Format::markdown:
      return detail::result_document(result, options).to_markdown();
    case Format::json:
      return detail::to_json(result);
    case Format::baseline:
      return detail::to_baseline(result);
    case Format::csv:
      return detail::result_csv(result);
    case Format::junit:
      return detail::result_junit(result, options);
    case Format::bencher:
    case Format::github_benchmark:
      break;
  }
  detail::NamedSummaries benchmarks;
  for (const Benchmark& benchmark : result.benchmarks) {
    benchmarks.emplace_back(benchmark.info.name, detail::summarise(benchmark));
  }
  return metrics(benchmarks, options.format);
}

std::string report(const Comparison& comparison, const ReportOptions& options) {
  switch (options.format) {
    case Format::text:
      return detail::comparison_document(comparison, options).to_text(options.width);
    case Format::markdown:
      return detail::comparison_document(comparison, options).to_markdown();
    case Format::json:
      return detail::comparison_json(comparison);
    case Format::baseline:
      throw UsageError(
          "a comparison has no baseline form. Use `check --accept`, or `show --format baseline`.");
    case Format::csv:
      return detail::comparison_csv(comparison);
    case Format::junit:
      return detail::comparison_junit(comparison, options);
    case Format::bencher:
    case Format::github_benchmark:
      break;
  }
  detail::NamedSummaries benchmarks;
  for (const BenchmarkDiff& benchmark : comparison.benchmarks) {
    benchmarks.emplace_back(benchmark.name, benchmark.latest);
  }
  return metrics(benchmarks, options.format);
}

std::string to_string(const Comparison& comparison) {
  std::string text = report(comparison);
  text.pop_back();
  return text;
}

}  // namespace tallygrind
