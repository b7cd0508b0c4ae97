#include <algorithm>

#include "stats/report/family.hpp"
#include "stats/report/formats.hpp"
#include "stats/result/json.hpp"
#include "stats/text/printable.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

std::string number(double value) { return value == 0 ? "0" : fmt::to_string(value); }

std::string change(const Change& figure) {
  return join({number(figure.before), number(figure.after), number(figure.delta)}, ",");
}

/// A column for each parameter. They come last, so that the others keep their places.
class ParameterColumns {
 public:
  void add(const Parameters& parameters) {
    for (const auto& [name, value] : parameters) add_once(names_, name);
  }

  std::string header(const std::string& fixed) const {
    std::string line = fixed;
    for (const std::string& name : names_) {
      const bool is_taken = std::ranges::count(split(fixed, ","), name) != 0;
      line += "," + csv_cell(is_taken ? "parameter_" + name : name);
    }
    return line + "\n";
  }

  std::string line_end(Parameters parameters) const {
    std::string cells;
    for (const std::string& name : names_) {
      const std::string value = take_parameter(parameters, name).value_or("");
      cells += "," + (parse_integer(value) ? value : csv_cell(value));
    }
    return cells + "\n";
  }

 private:
  std::vector<std::string> names_;
};

}  // namespace

/// Quoted as RFC 4180 says. An apostrophe keeps a spreadsheet from running the text as a formula.
std::string csv_cell(std::string_view content) {
  std::string cell = printable_lines(content);
  const std::size_t first = cell.find_first_not_of(' ');
  if (first != std::string::npos && contains("=+-@\t\r\n", cell.substr(first, 1))) {
    cell.insert(0, 1, '\'');
  }
  if (cell.find_first_of(",;\"\r\n\t") == std::string::npos) return cell;
  return "\"" + replace_all(cell, "\"", "\"\"") + "\"";
}

std::string result_csv(const Result& result) {
  ParameterColumns columns;
  for (const Benchmark& benchmark : result.benchmarks) columns.add(benchmark.info.parameters);
  std::string csv = columns.header(
      "name,status,event,number,total,baseline,denoised,per_iteration,stable,median_ns,iqr_ns,"
      "reason,min_ns,wall_median_ns,launch_overhead_ns");
  for (const Benchmark& benchmark : result.benchmarks) {
    std::string counts = ",,,,,,";
    if (const auto& stats = benchmark.counts) {
      counts = fmt::format("{},{},{},{},{},{},{}", csv_cell(stats->profile.events.at(0)),
                           stats->number, stats->total(), stats->baseline(), stats->denoised(),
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
    csv += fmt::format("{},{},{},{},{},{}{}", csv_cell(benchmark.info.name),
                       status_name(benchmark.status), counts, time, csv_cell(benchmark.reason),
                       more, columns.line_end(benchmark.info.parameters));
  }
  return inert_in_logs(csv);
}

std::string comparison_csv(const Comparison& comparison) {
  ParameterColumns columns;
  for (const BenchmarkDiff& diff : comparison.benchmarks) columns.add(diff.parameters);
  std::string csv = columns.header("name,verdict,passed,row,event,function,object,old,new,delta");
  for (const BenchmarkDiff& explained : comparison.benchmarks) {
    const BenchmarkDiff& diff = explained.since_good.empty() ? explained : explained.since_good[0];
    const std::string start = fmt::format("{},{},{}", csv_cell(diff.name), to_string(diff.verdict),
                                          comparison.gated ? fmt::to_string(diff.passed()) : "");
    const auto add = [&, end = columns.line_end(diff.parameters)](const std::string& cells) {
      csv.append(start).append(cells).append(end);
    };
    if (diff.events.empty() && !diff.time) add(",total,,,,,,");
    for (const EventChange& event : diff.events) {
      const bool is_viewed = &event == diff.events.data();
      if (is_viewed || event.denoised.before != 0 || event.denoised.after != 0) {
        add(fmt::format(",total,{},,,{}", csv_cell(event.event), change(event.denoised)));
      }
    }
    if (diff.time) {
      add(fmt::format(",total,time_ns,,,{}", change(diff.time->median_ns)));
    }
    for (const DiffRow& row : diff.rows) {
      add(fmt::format(",part,{},{},{},{}", csv_cell(diff.events[0].event), csv_cell(row.name),
                      csv_cell(row.object), change(row.cost)));
    }
    for (const Blame& blame : explained.blame) {
      const std::string place =
          blame.line == 0 ? "" : fmt::format(" at {}:{}", blame.file, blame.line);
      add(fmt::format(",blame,{},{},{},,,{}", csv_cell(explained.events[0].event),
                      csv_cell(blame.name + place), csv_cell(blame.object), number(blame.delta)));
    }
  }
  return inert_in_logs(csv);
}

}  // namespace tallygrind::detail
