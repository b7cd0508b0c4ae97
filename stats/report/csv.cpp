#include "stats/report/formats.hpp"
#include "stats/result/json.hpp"
#include "stats/text/printable.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// Quoted as RFC 4180 says. An apostrophe keeps a spreadsheet from running the text as a formula.
std::string text(std::string_view content) {
  std::string cell = printable_lines(content);
  const std::size_t first = cell.find_first_not_of(' ');
  if (first != std::string::npos && contains("=+-@\t\r\n", cell.substr(first, 1))) {
    cell.insert(0, 1, '\'');
  }
  if (cell.find_first_of(",;\"\r\n\t") == std::string::npos) return cell;
  return "\"" + replace_all(cell, "\"", "\"\"") + "\"";
}

std::string number(double value) { return value == 0 ? "0" : fmt::to_string(value); }

std::string change(const Change& figure) {
  return join({number(figure.before), number(figure.after), number(figure.delta)}, ",");
}

}  // namespace

std::string result_csv(const Result& result) {
  std::string csv =
      "name,status,event,number,total,baseline,denoised,per_iteration,stable,median_ns,iqr_ns,"
      "reason,min_ns,wall_median_ns,launch_overhead_ns\n";
  for (const Benchmark& benchmark : result.benchmarks) {
    std::string counts = ",,,,,,";
    if (const auto& stats = benchmark.counts) {
      counts = fmt::format("{},{},{},{},{},{},{}", text(stats->profile.events.at(0)), stats->number,
                           stats->total(), stats->baseline(), stats->denoised(),
                           number(stats->per_iteration()), stats->stable());
    }
    const std::string time = benchmark.time ? number(benchmark.time->median_ns()) + "," +
                                                  number(benchmark.time->iqr_ns())
                                            : ",";
    std::string more = benchmark.time ? number(benchmark.time->min_ns()) + "," : ",";
    const bool is_paired = benchmark.time && benchmark.time->is_gpu_time();
    more += is_paired ? number(benchmark.time->wall().median_ns()) + "," +
                            number(benchmark.time->launch_overhead_ns())
                      : ",";
    csv += fmt::format("{},{},{},{},{},{}\n", text(benchmark.info.name),
                       status_name(benchmark.status), counts, time, text(benchmark.reason), more);
  }
  return inert_in_logs(csv);
}

std::string comparison_csv(const Comparison& comparison) {
  std::string csv = "name,verdict,passed,row,event,function,object,old,new,delta\n";
  for (const BenchmarkDiff& explained : comparison.benchmarks) {
    const BenchmarkDiff& diff = explained.since_good.empty() ? explained : explained.since_good[0];
    const std::string start = fmt::format("{},{},{}", text(diff.name), to_string(diff.verdict),
                                          comparison.gated ? fmt::to_string(diff.passed()) : "");
    if (diff.events.empty() && !diff.time) csv += start + ",total,,,,,,\n";
    for (const EventChange& event : diff.events) {
      const bool is_viewed = &event == diff.events.data();
      if (is_viewed || event.denoised.before != 0 || event.denoised.after != 0) {
        csv += fmt::format("{},total,{},,,{}\n", start, text(event.event), change(event.denoised));
      }
    }
    if (diff.time) {
      csv += fmt::format("{},total,time_ns,,,{}\n", start, change(diff.time->median_ns));
    }
    for (const DiffRow& row : diff.rows) {
      csv += fmt::format("{},part,{},{},{},{}\n", start, text(diff.events[0].event), text(row.name),
                         text(row.object), change(row.cost));
    }
    for (const Blame& blame : explained.blame) {
      const std::string place =
          blame.line == 0 ? "" : fmt::format(" at {}:{}", blame.file, blame.line);
      csv += fmt::format("{},blame,{},{},{},,,{}\n", start, text(explained.events[0].event),
                         text(blame.name + place), text(blame.object), number(blame.delta));
    }
  }
  return inert_in_logs(csv);
}

}  // namespace tallygrind::detail
