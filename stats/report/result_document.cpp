#include <algorithm>
#include <utility>

#include "stats/report/counts_section.hpp"
#include "stats/report/kernel_section.hpp"
#include "stats/report/pivot.hpp"
#include "stats/report/sweeps.hpp"
#include "stats/report/time_section.hpp"
#include "stats/report/wording.hpp"
#include "stats/result/json.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

bool is_kernel(const Benchmark& benchmark) {
  return benchmark.counts && benchmark.counts->scope == Scope::device_code;
}

void add_labelled(Document::Verbatim& block, std::string_view label, std::string_view text) {
  const std::vector<std::string_view> lines = split_lines(trim(text));
  if (lines.empty()) return;
  block.lines.push_back(lines.size() == 1 ? fmt::format("{}: {}", label, lines[0])
                                          : fmt::format("{}:", label));
  if (lines.size() == 1) return;
  for (const std::string_view line : lines) block.lines.push_back(fmt::format("  {}", line));
}

void add_code(Document& document, const Info& info) {
  Document::Verbatim code;
  if (trim(info.stmt) != info.name) add_labelled(code, "statement", info.stmt);
  add_labelled(code, "setup", info.setup);
  if (!code.lines.empty()) document.blocks.emplace_back(std::move(code));
}

void add_reason(Document& document, const Benchmark& benchmark) {
  Document::Verbatim block;
  add_labelled(block, status_name(benchmark.status),
               benchmark.reason.empty() ? "no reason given" : benchmark.reason);
  document.blocks.emplace_back(std::move(block));
}

/// Each once: hundreds of cases may be skipped for the same.
void add_reasons(Document& document, const Result& result) {
  std::map<std::pair<Status, std::string_view>, std::size_t> sharing;
  for (const Benchmark& benchmark : result.benchmarks) {
    ++sharing[{benchmark.status, benchmark.reason}];
  }
  for (const Benchmark& benchmark : result.benchmarks) {
    const std::size_t count = std::exchange(sharing[{benchmark.status, benchmark.reason}], 0);
    if (benchmark.status == Status::ok || count == 0) continue;
    document.blocks.emplace_back(Document::Heading{
        benchmark.info.name + (count == 1 ? "" : fmt::format(" and {} more", count - 1))});
    add_reason(document, benchmark);
  }
}

Table overview(const std::vector<const Benchmark*>& benchmarks, const ReportOptions& options) {
  Table table{{{"Status", Table::Align::left},
               {options.event.empty() ? "Per iteration" : options.event},
               {"Cycles"},
               {"Allocs"},
               {"AllocBytes"},
               {"PeakBytes"},
               {options.minimum ? "Min time" : "Time"},
               {"Overhead"},
               {"Throughput"},
               {"Benchmark", Table::Align::name}}};
  for (const Benchmark* benchmark : benchmarks) {
    const auto& counts = benchmark->counts;
    const auto& time = benchmark->time;
    const auto extra = [&](std::size_t column) {
      const std::string& event = table.columns[column].heading;
      const bool is_shown = counts && event != options.event && counts->profile.find_event(event);
      return is_shown ? amount(counts->per_iteration(event)) : "";
    };
    table.tones.push_back(benchmark->status == Status::failed ? Tone::bad : Tone::plain);
    table.rows.push_back(
        {std::string(shown_status(*benchmark)),
         counts ? amount(counts->per_iteration(options.event)) : "", extra(2), extra(3), extra(4),
         extra(5), time ? duration(shown_time_ns(*time, options), time->significant_figures()) : "",
         time && time->is_gpu_time() ? duration(time->launch_overhead_ns(), 2) : "",
         throughput(*benchmark, options), benchmark->info.name});
  }
  table.drop_empty_columns();
  return table;
}

std::string with_warnings(Document document, const Info& info) {
  std::vector<std::string> lines;
  lines.reserve(info.warnings.size());
  for (const std::string& warning : info.warnings) lines.push_back("Warning: " + warning);
  document.add_lines(std::move(lines));
  std::string text = document.to_text();
  text.pop_back();
  return text;
}

}  // namespace

void add_benchmark(Document& document, const Benchmark& benchmark, const ReportOptions& options) {
  add_code(document, benchmark.info);
  if (benchmark.status != Status::ok) add_reason(document, benchmark);
  if (is_kernel(benchmark)) {
    add_kernel(document, *benchmark.counts, options);
  } else if (benchmark.counts) {
    add_counts(document, *benchmark.counts, benchmark.info, options);
  }
  if (benchmark.time) add_time(document, *benchmark.time, benchmark.info);
  if (const std::string rate = throughput(benchmark, options); !rate.empty()) {
    document.blocks.emplace_back(Document::Verbatim{{"Throughput: " + rate}});
  }
}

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
  const bool has_only_kernels =
      !result.benchmarks.empty() && std::ranges::all_of(result.benchmarks, is_kernel);
  document.add_table(has_only_kernels ? kernels_overview(listed) : overview(listed, options));
  document.add_table(growth_table(sweeps_of(result)));
  if (is_overview) {
    add_reasons(document, result);
  } else {
    for (const Benchmark& benchmark : result.benchmarks) {
      document.blocks.emplace_back(Document::Heading{benchmark.info.name});
      add_benchmark(document, benchmark, options);
    }
  }
  if (has_only_kernels && is_overview) {
    document.add_lines({"Load and Store are the widest, in bits. --details adds each opcode mix."});
  }
  std::vector<std::string> caveats;
  for (const Benchmark& benchmark : result.benchmarks) {
    if (benchmark.counts) add_caveat(caveats, benchmark.counts->scope);
  }
  document.add_lines(std::move(caveats));
  return document;
}

}  // namespace tallygrind::detail

namespace tallygrind {

std::string to_string(const CallgrindStats& stats) {
  detail::Document document{{detail::Document::Heading{stats.info.name}}};
  detail::add_code(document, stats.info);
  detail::add_counts(document, stats, stats.info, {});
  return detail::with_warnings(std::move(document), stats.info);
}

std::string to_string(const Measurement& measurement) {
  detail::Document document{{detail::Document::Heading{measurement.info.name}}};
  detail::add_code(document, measurement.info);
  detail::add_time(document, measurement, measurement.info);
  return detail::with_warnings(std::move(document), measurement.info);
}

}  // namespace tallygrind
