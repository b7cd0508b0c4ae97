#include "stats/report/kernel_section.hpp"

#include "stats/sass/events.hpp"
#include "stats/text/numbers.hpp"

namespace tallygrind::detail {
namespace {

/// Empty for an event that an edited file lacks.
std::string figure(const CallgrindStats& kernel, std::string_view event) {
  return kernel.profile.find_event(event) ? grouped(kernel.total(event)) : "";
}

Table widths_table(const CallgrindStats& kernel) {
  Table table{{{"Global memory", Table::Align::left}, {"Loads"}, {"Stores"}}};
  for (const int width : sass::widths) {
    const std::string loads = figure(kernel, fmt::format("Load{}", width));
    const std::string stores = figure(kernel, fmt::format("Store{}", width));
    if (loads != "0" || stores != "0") {
      table.rows.push_back({fmt::format("{} bits", width), loads, stores});
    }
  }
  return table;
}

Table opcodes_table(const CallgrindStats& kernel, const ReportOptions& options) {
  if (options.top == 0) return {};
  const FunctionCounts opcodes = kernel.stats({.event = options.event});
  Table table{{{"Count"}, {"Share"}, {"Opcode", Table::Align::name}}};
  double rest = opcodes.sum();
  for (const FunctionCount& opcode : opcodes) {
    const bool is_last = table.rows.size() == options.top;
    const double count = is_last ? rest : opcode.count;
    table.rows.push_back(
        {amount(count), share(count / opcodes.sum()),
         is_last ? fmt::format("({} more)", opcodes.size() - options.top) : opcode.name});
    rest -= count;
    if (is_last) break;
  }
  return table;
}

}  // namespace

Table kernels_overview(const std::vector<const Benchmark*>& kernels) {
  Table table{{{"Count"},
               {"Regs"},
               {"Shared"},
               {"Stack"},
               {"Spills"},
               {"Load"},
               {"Store"},
               {"Kernel", Table::Align::name}}};
  for (const Benchmark* kernel : kernels) {
    std::vector<std::string>& cells = table.rows.emplace_back();
    for (const std::string_view event :
         {sass::instructions, sass::registers, sass::shared_bytes, sass::stack_bytes, sass::spills,
          sass::widest_load, sass::widest_store}) {
      cells.push_back(figure(*kernel->counts, event));
    }
    cells.push_back(kernel->info.name);
  }
  return table;
}

void add_kernel(Document& document, const CallgrindStats& kernel, const ReportOptions& options) {
  Table figures{{{"", Table::Align::left}, {""}}};
  for (const std::string_view event :
       {sass::instructions, sass::registers, sass::shared_bytes, sass::stack_bytes, sass::spills}) {
    if (!kernel.profile.find_event(event)) continue;
    figures.rows.push_back({kernel.describe(event).label, figure(kernel, event)});
  }
  document.add_table(std::move(figures));
  document.add_table(widths_table(kernel));
  document.add_table(opcodes_table(kernel, options));
}

}  // namespace tallygrind::detail
