#include <algorithm>
#include <tallygrind/error.hpp>

#include "stats/compare/pairs.hpp"
#include "stats/report/annotations.hpp"
#include "stats/report/answer.hpp"
#include "stats/report/formats.hpp"
#include "stats/result/baseline.hpp"
#include "stats/result/json.hpp"
#include "stats/text/numbers.hpp"

namespace tallygrind {
namespace {

std::string metrics(const detail::NamedSummaries& benchmarks, Format format) {
  return format == Format::bencher ? detail::bencher_json(benchmarks)
                                   : detail::github_benchmark_json(benchmarks);
}

detail::Document summary_of(const Result& result) {
  detail::Document::Title title{detail::count_of(std::ssize(result.benchmarks), "benchmark")};
  for (const Status status : {Status::failed, Status::skipped}) {
    const auto count = std::ranges::count(result.benchmarks, status, &Benchmark::status);
    if (count == 0) continue;
    title.text += fmt::format(", {} {}", count, detail::status_name(status));
    if (status == Status::failed) title.tone = detail::Tone::bad;
  }
  detail::Document document{{title}};
  document.add_lines(result.warnings);
  return document;
}

}  // namespace

std::string report(const Result& result, const ReportOptions& options) {
  switch (options.format) {
    case Format::text:
      return detail::result_document(result, options).to_text({options.width, options.colour});
    case Format::markdown:
      return detail::result_document(result, options).to_markdown();
    case Format::json:
      return detail::to_json(result);
    case Format::baseline:
      return detail::to_baseline(result);
    case Format::code_quality:
      throw UsageError("a result has no causes to list; only a comparison has.");
    case Format::csv:
      return detail::result_csv(result);
    case Format::junit:
      return detail::result_junit(result, options);
    case Format::html:
      return detail::html_page(summary_of(result), {}, detail::subjects_of(result, options),
                               detail::sweeps_of(result), options);
    case Format::folded:
      return detail::folded_stacks(detail::subjects_of(result, options));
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
      return detail::comparison_document(comparison, options)
          .to_text({options.width, options.colour});
    case Format::markdown:
      return detail::comparison_document(comparison, options).to_markdown();
    case Format::json:
      return detail::comparison_json(comparison);
    case Format::baseline:
      throw UsageError("a comparison has no baseline form; only a result has.");
    case Format::code_quality:
      return detail::code_quality_report(comparison);
    case Format::csv:
      return detail::comparison_csv(comparison);
    case Format::junit:
      return detail::comparison_junit(comparison, options);
    case Format::html:
    case Format::folded:
      throw UsageError("this format needs the profiles: pass report() the two results as well.");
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

std::string report(const Comparison& comparison, const Result& before, const Result& after,
                   const ReportOptions& options) {
  if (options.format != Format::html && options.format != Format::folded) {
    return report(comparison, options);
  }
  const std::vector<detail::Subject> subjects = detail::subjects_of(comparison, before, after);
  if (options.format == Format::folded) return detail::folded_stacks(subjects);
  detail::Document top = detail::answer_without_causes(comparison);
  top.add_lines(comparison.warnings);
  return detail::html_page(top, comparison, subjects, detail::sweeps_of(comparison), options);
}

std::string to_string(const Comparison& comparison) {
  std::string text = report(comparison);
  text.pop_back();
  return text;
}

}  // namespace tallygrind
