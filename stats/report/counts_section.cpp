#include "stats/report/counts_section.hpp"

#include <algorithm>
#include <map>

#include "stats/compare/tally.hpp"
#include "stats/counts/events.hpp"
#include "stats/counts/noise.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/report/allocation_sites.hpp"
#include "stats/report/wording.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/printable.hpp"
#include "stats/text/table.hpp"

namespace tallygrind::detail {
namespace {

using Align = Table::Align;

Table totals_table(const CallgrindStats& stats, const Totals& run, const Totals& baseline) {
  Table table{{{"", Align::left}, {"All"}, {"Noisy symbols removed"}}};
  table.rows.push_back({stats.describe().label, grouped(run.all[0]), grouped(run.denoised[0])});
  table.rows.push_back({"Baseline", grouped(baseline.all[0]), grouped(baseline.denoised[0])});
  return table;
}

Table per_iteration_table(const CallgrindStats& stats, const Totals& run, const Totals& baseline) {
  const std::vector<std::string>& events = stats.profile.events;
  Table table{{{"Per iteration", Align::left}, {""}, {"", Align::left}}};
  for (std::size_t i = 0; i < events.size(); ++i) {
    const std::string& event = events[i];
    const double value = static_cast<double>(run.denoised[i] - baseline.denoised[i]) /
                         static_cast<double>(stats.number);
    if (value == 0 && (event == system_calls_event || event.starts_with("Cycles"))) continue;
    if (is_superseded(event, events)) continue;
    const std::string label = stats.describe(event).label;
    table.rows.push_back(
        {label, amount(value), label == event || event == instructions_event ? "" : event});
  }
  if (const auto allocator = stats.allocator(); allocator && events[0] == instructions_event) {
    const bool is_watched = stats.profile.find_event(allocations_event).has_value();
    table.rows.push_back({is_watched ? "Calls of the allocator" : "Allocations",
                          amount(allocator->allocations_per_iteration),
                          allocator->share == 0 ? ""
                                                : fmt::format("the allocator's share is {}",
                                                              share(allocator->share))});
  }
  return table;
}

std::string runs_line(const CallgrindStats& stats, int threads) {
  std::string line = fmt::format("{} per measurement, {}", count_of(stats.number, "run"),
                                 count_of(threads, "thread"));
  if (stats.repeats.size() > 1) {
    const auto [lowest, highest] = std::ranges::minmax(stats.repeats);
    line += fmt::format(", {} repeats ", stats.repeats.size());
    if (stats.stable()) {
      line += stats.varying.empty() ? "that agree" : "that agree but for noise";
    } else {
      line += fmt::format("that disagree (unstable: {} to {})", grouped(lowest), grouped(highest));
    }
  }
  return stats.complete ? line : line + "; INCOMPLETE, since some work could not be counted";
}

Table noise_table(const CallgrindStats& stats) {
  struct Removed {
    Cost cost = 0;
    std::int64_t functions = 0;
    std::string_view costliest;
  };
  std::map<std::string_view, Removed> kinds;
  for (const Profile::Function& function : stats.profile.functions) {
    const std::string_view kind =
        noise_kind(function.name, stats.profile.objects[function.object], stats.noise);
    if (kind.empty() || function.self[0] == 0) continue;
    Removed& removed = kinds[kind];
    removed.cost += function.self[0];
    if (removed.functions++ == 0) removed.costliest = function.name;
  }
  Table table{{{"Removed"}, {"As noise", Align::left}, {"Functions", Align::name}}};
  for (const auto& [kind, removed] : kinds) {
    std::string functions = short_name(removed.costliest, 50);
    if (removed.functions > 1) functions += fmt::format(" and {} more", removed.functions - 1);
    table.rows.push_back({grouped(removed.cost), std::string(kind), functions});
  }
  return table;
}

Table parts_table(const CallgrindStats& stats, std::size_t top) {
  Table table{{{"Instructions"}, {"Process"}, {"Thread"}, {"Command", Align::name}}};
  if (stats.parts.size() < 2) return table;
  std::vector<CallgrindStats::Part> parts = stats.parts;
  std::ranges::stable_sort(parts, std::greater(), &CallgrindStats::Part::total);
  Cost rest = 0;
  for (const CallgrindStats::Part& part : parts) {
    if (table.rows.size() == top) {
      rest += part.total;
      continue;
    }
    table.rows.push_back({grouped(part.total), std::to_string(part.process),
                          std::to_string(part.thread), abbreviate(part.command, 120)});
  }
  if (parts.size() > top) {
    table.rows.push_back({grouped(rest), "", "", fmt::format("({} more)", parts.size() - top)});
  }
  return table;
}

Table functions_table(const CallgrindStats& stats, const ReportOptions& options) {
  const Profile& profile = stats.profile;
  const std::size_t event = require_event(profile, options.event);
  if (options.inclusive) require_calls(profile);
  const auto rank = [&](const Profile::Function* function) {
    return (options.inclusive ? function->inclusive : function->self)[event];
  };
  std::vector<const Profile::Function*> functions;
  for (const Profile::Function& function : profile.functions) {
    if (rank(&function) != 0) functions.push_back(&function);
  }
  if (functions.empty() || options.top == 0) return {};
  if (event != 0 || options.inclusive) std::ranges::stable_sort(functions, std::greater(), rank);

  const Cost total = stats.total(options.event);
  const auto share_of = [&](Cost cost) {
    return total == 0 ? "" : share(static_cast<double>(cost) / static_cast<double>(total));
  };
  Table table{{{event == 0 ? "Self" : "Self " + options.event},
               {"Share"},
               {"Inclusive"},
               {"Calls"},
               {"Function", Align::name},
               {"Object", Align::name}}};
  const std::size_t listed = std::min(options.top, functions.size());
  Cost rest = total;
  for (std::size_t i = 0; i < listed; ++i) {
    const Profile::Function& function = *functions[i];
    rest -= function.self[event];
    table.rows.push_back({grouped(function.self[event]), share_of(rank(&function)),
                          profile.has_calls ? grouped(function.inclusive[event]) : "-",
                          profile.has_calls ? grouped(function.calls) : "-", "",
                          profile.objects[function.object]});
  }
  if (listed < functions.size()) {
    table.rows.push_back(
        {grouped(rest), options.inclusive ? "" : share_of(rest), "", "",
         fmt::format("({} more)", grouped(static_cast<std::int64_t>(functions.size() - listed)))});
  }
  constexpr std::size_t column = 4;
  const std::size_t width = name_width(options, table, column);
  for (std::size_t i = 0; i < listed; ++i) {
    table.rows[i][column] = short_name(functions[i]->name, width);
  }
  return table;
}

}  // namespace

void add_counts(Document& document, const CallgrindStats& stats, const Info& info,
                const ReportOptions& options) {
  if (stats.profile.events.empty()) return;
  const Totals run = totals_of(stats.profile, stats.noise);
  const Totals baseline = totals_of(stats.baseline_profile, stats.noise);
  document.add_table(totals_table(stats, run, baseline));
  document.add_table(per_iteration_table(stats, run, baseline));
  document.blocks.emplace_back(Document::Verbatim{{runs_line(stats, info.threads)}});
  if (info.context.contains("counted") && info.context.at("counted").starts_with("host")) {
    document.add_lines({"These are instructions of the host code. Valgrind sees no device code."});
  }
  document.add_table(parts_table(stats, std::max(options.top, ReportOptions().top)));
  document.add_table(noise_table(stats));
  if (std::ranges::count(stats.noise, judged_lookups) != 0) {
    document.add_lines(
        {fmt::format("Python's dictionary look-up takes {} of these, and is judged like the rest.",
                     grouped(cost_of_lookups(stats.profile)))});
  }
  const CallgrindStats& shown = *explaining({&stats, &stats}, options.event)[0];
  if (&shown != &stats && options.top != 0) {
    document.add_lines(
        {fmt::format("Python functions are from a second pass, which counted {} in all.",
                     grouped(shown.total(options.event)))});
  }
  document.add_table(functions_table(shown, options));
  document.add_table(allocation_sites(stats, options.top));
}

}  // namespace tallygrind::detail
