#include "stats/report/counts_section.hpp"
#include "stats/report/pivot.hpp"
#include "stats/report/wording.hpp"
#include "stats/result/json.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

void add_labelled(Document::Verbatim& block, std::string_view label, std::string_view text) {
  const std::vector<std::string_view> lines = split_lines(trim(text));
  if (lines.empty()) return;
  block.lines.push_back(lines.size() == 1 ? fmt::format("{}: {}", label, lines[0])
                                          : fmt::format("{}:", label));
  if (lines.size() == 1) return;
  for (const std::string_view line : lines) block.lines.push_back(fmt::format("  {}", line));
}

void add_heading(Document& document, const Info& info) {
  document.blocks.emplace_back(Document::Heading{info.name});
  Document::Verbatim code;
  if (trim(info.stmt) != info.name) add_labelled(code, "statement", info.stmt);
  add_labelled(code, "setup", info.setup);
  if (!code.lines.empty()) document.blocks.emplace_back(std::move(code));
}

void add_time(Document& document, const Measurement& time, int threads) {
  const double median = time.median_ns();
  const int digits = time.significant_figures();
  const std::int64_t samples = std::ssize(time.samples_ns());
  std::vector<std::string> lines{"Median: " + duration(median, digits)};
  if (samples > 1) {
    const int quartile_digits = std::max(digits, 3);
    lines.push_back(fmt::format("IQR:    {} ({} to {})", duration(time.iqr_ns(), 2, median),
                                duration(time.q1_ns(), quartile_digits, median),
                                duration(time.q3_ns(), quartile_digits, median)));
  }
  lines.push_back(fmt::format("{}, {} per measurement, {}", count_of(samples, "measurement"),
                              count_of(time.number_per_run(), "run"), count_of(threads, "thread")));
  if (time.processes.size() > 1) {
    lines.back() += fmt::format(", {} processes", time.processes.size());
  }
  document.blocks.emplace_back(Document::Verbatim{std::move(lines)});
}

void add_reason(Document& document, const Benchmark& benchmark) {
  Document::Verbatim block;
  add_labelled(block, status_name(benchmark.status),
               benchmark.reason.empty() ? "no reason given" : benchmark.reason);
  document.blocks.emplace_back(std::move(block));
}

/// A rate if there is a time, and otherwise what one byte or item costs.
std::string throughput(const Benchmark& benchmark) {
  std::vector<std::string> rates;
  for (const auto& [size, unit] :
       {std::pair(benchmark.info.bytes, "byte"), std::pair(benchmark.info.items, "item")}) {
    const auto units = static_cast<double>(size);
    if (size == 0 || benchmark.status != Status::ok) continue;
    if (!benchmark.time) {
      rates.push_back(
          fmt::format("{} per {}", amount(benchmark.counts->per_iteration() / units), unit));
    } else if (const double time = benchmark.time->median_ns(); time > 0) {
      rates.push_back(unit[0] == 'b' ? amount(units / time) + " GB/s"
                                     : amount(1e3 * units / time) + " M items/s");
    }
  }
  return join(rates, ", ");
}

Table overview(const std::vector<const Benchmark*>& benchmarks, const std::string& event) {
  Table table{{{"Status", Table::Align::left},
               {event.empty() ? "Per iteration" : event},
               {"Time"},
               {"Throughput"},
               {"Benchmark", Table::Align::name}}};
  for (const Benchmark* benchmark : benchmarks) {
    const bool is_unstable = benchmark->counts && !benchmark->counts->stable();
    table.rows.push_back({std::string(is_unstable ? "unstable" : status_name(benchmark->status)),
                          benchmark->counts ? amount(benchmark->counts->per_iteration(event)) : "",
                          benchmark->time ? duration(benchmark->time->median_ns(),
                                                     benchmark->time->significant_figures())
                                          : "",
                          throughput(*benchmark), benchmark->info.name});
  }
  table.drop_empty_columns();
  return table;
}

std::string with_warnings(Document document, const Info& info) {
  std::vector<std::string> lines;
  lines.reserve(info.warnings.size());
  for (const std::string& warning : info.warnings) lines.push_back("Warning: " + warning);
  document.add_lines(std::move(lines));
  std::string text = document.to_text(0);
  text.pop_back();
  return text;
}

}  // namespace

Document result_document(const Result& result, const ReportOptions& options) {
  Document document;
  if (result.benchmarks.empty()) document.blocks.emplace_back(Document::Title{"No benchmarks."});
  const bool is_overview = result.benchmarks.size() > 1 && !options.details;
  std::vector<const Benchmark*> listed;
  if (!options.rows.empty() || !options.columns.empty()) {
    listed = add_pivot_tables(document, result, options);
  } else if (result.benchmarks.size() > 1) {
    for (const Benchmark& benchmark : result.benchmarks) listed.push_back(&benchmark);
  }
  document.add_table(overview(listed, options.event));
  for (const Benchmark& benchmark : result.benchmarks) {
    if (is_overview && benchmark.status == Status::ok) continue;
    add_heading(document, benchmark.info);
    if (benchmark.status != Status::ok) add_reason(document, benchmark);
    if (benchmark.counts) add_counts(document, *benchmark.counts, benchmark.info.threads, options);
    if (benchmark.time) add_time(document, *benchmark.time, benchmark.info.threads);
    if (const std::string rate = throughput(benchmark); !rate.empty()) {
      document.blocks.emplace_back(Document::Verbatim{{"Throughput: " + rate}});
    }
  }
  return document;
}

}  // namespace tallygrind::detail

namespace tallygrind {

std::string to_string(const CallgrindStats& stats) {
  detail::Document document;
  detail::add_heading(document, stats.info);
  detail::add_counts(document, stats, stats.info.threads, {});
  return detail::with_warnings(std::move(document), stats.info);
}

std::string to_string(const Measurement& measurement) {
  detail::Document document;
  detail::add_heading(document, measurement.info);
  detail::add_time(document, measurement, measurement.info.threads);
  return detail::with_warnings(std::move(document), measurement.info);
}

}  // namespace tallygrind
