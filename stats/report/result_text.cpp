#include "stats/report/result_text.hpp"

#include "stats/report/counts_text.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/table.hpp"

namespace tallygrind::detail {
namespace {

std::string labelled_code(std::string_view label, std::string_view code) {
  code = trim(code);
  if (code.empty()) return "";
  if (!contains(code, "\n")) return fmt::format("  {}: {}\n", label, printable(code));
  return fmt::format("  {}:\n{}", label, indented(code, "    "));
}

std::string heading(const Info& info) {
  std::string text = printable(info.name) + "\n";
  if (trim(info.stmt) != info.name) text += labelled_code("statement", info.stmt);
  return text + labelled_code("setup", info.setup) + "\n";
}

std::string time_text(const Measurement& time, int threads) {
  const double median = time.median_ns();
  const int digits = time.significant_figures();
  const auto samples = static_cast<std::int64_t>(time.samples_ns().size());
  std::string text = fmt::format("  Median: {}\n", duration(median, digits));
  if (samples > 1) {
    const int quartile_digits = std::max(digits, 3);
    text += fmt::format("  IQR:    {} ({} to {})\n", duration(time.iqr_ns(), 2, median),
                        duration(time.q1_ns(), quartile_digits, median),
                        duration(time.q3_ns(), quartile_digits, median));
  }
  text += fmt::format("  {}, {} per measurement, {}", count_of(samples, "measurement"),
                      count_of(time.number_per_run(), "run"), count_of(threads, "thread"));
  if (time.processes.size() > 1) text += fmt::format(", {} processes", time.processes.size());
  return text + "\n";
}

std::string benchmark_text(const Benchmark& benchmark, const ReportOptions& options) {
  std::vector<std::string> sections;
  if (benchmark.status != Status::ok) {
    sections.push_back(
        labelled_code(benchmark.status == Status::failed ? "failed" : "skipped",
                      benchmark.reason.empty() ? "no reason given" : benchmark.reason));
  }
  if (benchmark.counts) {
    sections.push_back(counts_text(*benchmark.counts, benchmark.info.threads, options));
  }
  if (benchmark.time) sections.push_back(time_text(*benchmark.time, benchmark.info.threads));
  return heading(benchmark.info) + join(sections, "\n");
}

std::string with_warnings(const Info& info, const std::string& figures) {
  std::string text = heading(info) + figures;
  for (const std::string& warning : info.warnings) {
    text += fmt::format("  Warning: {}\n", printable(warning));
  }
  text.pop_back();
  return text;
}

}  // namespace

std::string result_text(const Result& result, const ReportOptions& options) {
  std::vector<std::string> sections;
  sections.reserve(result.benchmarks.size());
  for (const Benchmark& benchmark : result.benchmarks) {
    sections.push_back(benchmark_text(benchmark, options));
  }
  return sections.empty() ? "No benchmarks.\n" : join(sections, "\n");
}

}  // namespace tallygrind::detail

namespace tallygrind {

std::string to_string(const CallgrindStats& stats) {
  return detail::with_warnings(stats.info, detail::counts_text(stats, stats.info.threads, {}));
}

std::string to_string(const Measurement& measurement) {
  return detail::with_warnings(measurement.info,
                               detail::time_text(measurement, measurement.info.threads));
}

}  // namespace tallygrind
