#include "stats/report/time_section.hpp"

#include <algorithm>

#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

std::string context_entry(const Info& info, const std::string& key) {
  return info.context.contains(key) ? info.context.at(key) : "";
}

std::string runs_line(const Measurement& time, int threads) {
  std::string line = fmt::format(
      "{}, {} per measurement, {}", count_of(std::ssize(time.samples_ns()), "measurement"),
      count_of(time.number_per_run(), "run"), count_of(threads, "thread"));
  if (time.processes.size() > 1) line += fmt::format(", {} processes", time.processes.size());
  return line;
}

void add_gpu_time(Document& document, const Measurement& time, const Info& info) {
  Table table{{{"", Table::Align::left}, {"Minimum"}, {"Median"}, {"IQR"}}};
  const auto add_row = [&](std::string label, const Measurement& clock) {
    const int digits = clock.significant_figures();
    const double median = clock.median_ns();
    table.rows.push_back({std::move(label), duration(clock.min_ns(), digits, median),
                          duration(median, digits), duration(clock.iqr_ns(), 2, median)});
  };
  add_row("GPU events", time);
  add_row("Wall clock", time.wall());
  table.rows.push_back({"Launch overhead", "", duration(time.launch_overhead_ns(), 2)});
  document.add_table(std::move(table));
  std::vector<std::string> lines{runs_line(time, info.threads)};
  for (const auto& [label, key] :
       {std::pair("Mode", "gpu_timing"), std::pair("GPU", "gpu"), std::pair("Driver", "gpu_driver"),
        std::pair("Rated clocks", "gpu_clocks"),
        std::pair("Measured clock", "gpu_measured_clock")}) {
    if (info.context.contains(key)) {
      lines.push_back(fmt::format("{}: {}", label, info.context.at(key)));
    }
  }
  document.blocks.emplace_back(Document::Verbatim{std::move(lines)});
}

std::string bandwidth(const Benchmark& benchmark, double bytes_per_ns) {
  const double peak =
      parse_number(context_entry(benchmark.info, "gpu_peak_bytes_per_s")).value_or(0);
  std::string rate = amount(bytes_per_ns) + " GB/s";
  if (!benchmark.time->is_gpu_time() || peak <= 0) return rate;
  return fmt::format("{} ({} of peak)", rate, share(1e9 * bytes_per_ns / peak));
}

}  // namespace

void add_time(Document& document, const Measurement& time, const Info& info) {
  if (time.is_gpu_time()) {
    add_gpu_time(document, time, info);
    return;
  }
  const double median = time.median_ns();
  const int digits = time.significant_figures();
  std::vector<std::string> lines{"Median: " + duration(median, digits)};
  if (time.samples_ns().size() > 1) {
    const int quartile_digits = std::max(digits, 3);
    lines.push_back(fmt::format("IQR:    {} ({} to {})", duration(time.iqr_ns(), 2, median),
                                duration(time.q1_ns(), quartile_digits, median),
                                duration(time.q3_ns(), quartile_digits, median)));
    lines.push_back("Min:    " + duration(time.min_ns(), quartile_digits, median));
  }
  lines.push_back(runs_line(time, info.threads));
  document.blocks.emplace_back(Document::Verbatim{std::move(lines)});
}

std::string throughput(const Benchmark& benchmark, const ReportOptions& options) {
  std::vector<std::string> rates;
  for (const auto& [size, unit] :
       {std::pair(benchmark.info.bytes, "byte"), std::pair(benchmark.info.items, "item")}) {
    const auto units = static_cast<double>(size);
    if (size == 0 || (!benchmark.time && !benchmark.counts)) continue;
    if (!benchmark.time) {
      rates.push_back(
          fmt::format("{} per {}", amount(benchmark.counts->per_iteration() / units), unit));
    } else if (const double time = shown_time_ns(*benchmark.time, options); time > 0) {
      rates.push_back(unit[0] == 'b' ? bandwidth(benchmark, units / time)
                                     : amount(1e3 * units / time) + " M items/s");
    }
  }
  return join(rates, ", ");
}

}  // namespace tallygrind::detail
