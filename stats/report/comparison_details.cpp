#include <algorithm>
#include <array>
#include <cmath>

#include "stats/compare/blame_text.hpp"
#include "stats/counts/scopes.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/report/wording.hpp"
#include "stats/result/names.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

using Align = Table::Align;

std::vector<std::string> change_cells(std::string label, const Change& change) {
  return {std::move(label), amount(change.before), amount(change.after),
          signed_amount(change.delta), relative_change(change)};
}

Table figures_table(const BenchmarkDiff& diff) {
  Table table{{{words_for(diff.latest.scope).is_per_iteration ? "Per iteration" : "", Align::left},
               {"Old"},
               {"New"},
               {"Change"},
               {""}}};
  const std::vector<std::string> events = names_in(diff.events, &EventChange::event);
  for (const EventChange& event : diff.events) {
    const bool is_viewed = &event == diff.events.data();
    if (!is_viewed && is_superseded(event.event, events)) continue;
    if (!is_viewed && event.denoised.delta == 0 && event.event != instructions_event) continue;
    table.rows.push_back(change_cells(event.description.label, event.denoised));
    if (is_viewed &&
        (event.all.before != event.denoised.before || event.all.after != event.denoised.after)) {
      table.rows.push_back(change_cells("All, with noisy symbols", event.all));
    }
  }
  if (diff.allocations && diff.allocations->delta != 0) {
    table.rows.push_back(change_cells("Allocations", *diff.allocations));
  }
  for (const BenchmarkDiff& sum : diff.since_good) {
    if (sum.events.empty()) continue;
    table.rows.push_back(change_cells("Since the good commit", sum.events[0].denoised));
  }
  if (const auto& time = diff.time) {
    table.rows.push_back({time->is_gpu_time ? "Median GPU time" : "Median time",
                          duration(time->median_ns.before, 3), duration(time->median_ns.after, 3),
                          "", relative_change(time->median_ns)});
  }
  return table;
}

std::string row_note(const DiffRow& row) {
  if (!row.inlining.empty()) return "net of inlining";
  if (row.presence == DiffRow::Presence::both) return "";
  return row.presence == DiffRow::Presence::added ? "new" : "vanished";
}

std::string calls_cell(const DiffRow& row) {
  if (!row.calls) return "";
  if (row.calls->delta == 0) return amount(row.calls->after);
  return fmt::format("{} -> {}", amount(row.calls->before), amount(row.calls->after));
}

/// Shortened names, except where two different ones would then look alike.
std::vector<std::string> shown_names(const std::vector<DiffRow>& rows, std::size_t count,
                                     std::size_t width) {
  std::vector<std::string> shown;
  shown.reserve(count);
  for (std::size_t i = 0; i < count; ++i) shown.push_back(short_name(rows[i].name, width));
  for (const std::size_t wider : {2 * width, 4 * width, SIZE_MAX}) {
    const std::vector<std::string> so_far = shown;
    for (std::size_t i = 0; i < count; ++i) {
      if (std::ranges::count(so_far, so_far[i]) > 1) shown[i] = short_name(rows[i].name, wider);
    }
  }
  return shown;
}

Table rows_table(const BenchmarkDiff& diff, const DiffOptions& view, const ReportOptions& options) {
  const ScopeWords& scope = words_for(diff.latest.scope);
  const std::array<std::string_view, 5> kinds{scope.row, "File", "Object", "Line", scope.row};
  Table table{{{view.inclusive ? "Inclusive change" : "Change"},
               {"Old"},
               {"New"},
               {"Calls"},
               {"", Align::left},
               {std::string(kinds.at(static_cast<std::size_t>(view.by))), Align::name},
               {"Object", Align::name}}};
  const std::size_t listed = std::min(options.top, diff.rows.size());
  double rest = 0;
  for (std::size_t i = 0; i < diff.rows.size(); ++i) {
    const DiffRow& row = diff.rows[i];
    if (i >= listed) {
      rest += row.cost.delta;
      continue;
    }
    table.tones.push_back(scope.is_per_iteration ? tone_of(row.cost) : Tone::plain);
    table.rows.push_back({signed_amount(row.cost.delta), amount(row.cost.before),
                          amount(row.cost.after), calls_cell(row), row_note(row), row.name,
                          row.object});
  }
  if (listed < diff.rows.size()) {
    table.rows.push_back({view.inclusive ? "" : signed_amount(std::abs(rest) < 1e-9 ? 0 : rest), "",
                          "", "", "", fmt::format("({} more)", diff.rows.size() - listed)});
  }
  // Where room is short, a column that is the same in every row gives way to the names.
  const auto has_first_object = [&](const DiffRow& row) {
    return row.object == diff.rows[0].object;
  };
  if (options.width != 0 && options.width < 100 &&
      std::ranges::all_of(diff.rows, has_first_object)) {
    for (std::size_t i = 0; i < listed; ++i) table.rows[i].pop_back();
  }
  if (view.by == Grouping::function || view.by == Grouping::inlined) {
    constexpr std::size_t column = 5;
    const std::vector<std::string> names =
        shown_names(diff.rows, listed, name_width(options, table, column));
    for (std::size_t i = 0; i < listed; ++i) table.rows[i][column] = names[i];
  }
  table.drop_empty_columns();
  return table;
}

std::string inlining_line(const DiffRow& row) {
  constexpr std::size_t most = 6;
  std::vector<std::string> parts;
  for (const DiffRow& part : row.inlining) {
    if (parts.size() == most) {
      parts.push_back(fmt::format("{} more", row.inlining.size() - most));
      break;
    }
    parts.push_back(
        fmt::format("{} {}", short_name(part.name, 60), signed_amount(part.cost.delta)));
  }
  return fmt::format("Inlining seems to have moved cost: {}; net {}.", join(parts, ", "),
                     signed_amount(row.cost.delta));
}

std::string call_path_line(const std::vector<std::string>& path) {
  constexpr std::size_t innermost = 7;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < path.size(); ++i) {
    if (i == 0 || i + innermost >= path.size()) {
      names.push_back(short_name(path[i], 50));
    } else if (i == 1) {
      names.emplace_back("...");
    }
  }
  return "Call path: " + join(names, " -> ");
}

std::string time_line(const TimeChange& time) {
  if (!time.obstacle.empty()) return fmt::format("Time: inconclusive, since {}.", time.obstacle);
  const std::string processes =
      fmt::format("{} and {} processes", time.processes_before, time.processes_after);
  if (time.verdict == Verdict::inconclusive) {
    return fmt::format("Time: inconclusive from {}. Use --repeats 4 or more on each side.",
                       processes);
  }
  return fmt::format(
      "Time: {}. Setting each old process against each new one gives {} (95% interval {} to {}; "
      "p = {:.2g}; {}).",
      time_verdict(time), signed_percent(time.estimate), signed_percent(time.low),
      signed_percent(time.high), time.p_value, processes);
}

}  // namespace

void add_benchmark_details(Document& document, const BenchmarkDiff& diff, const DiffOptions& view,
                           const ReportOptions& options, const std::set<std::string>& said) {
  document.blocks.emplace_back(Document::Heading{diff.name});
  document.add_table(figures_table(diff));
  document.add_table(rows_table(diff, view, options));
  std::vector<std::string> lines;
  if (!diff.reason.empty() && diff.findings.empty()) {
    lines.push_back(fmt::format("Not compared: {}", diff.reason));
  }
  const std::string blame = blame_sentence(diff);
  if (!blame.empty() && !said.contains(diff.name + " " + blame)) lines.push_back(blame);
  if (!diff.call_path.empty()) lines.push_back(call_path_line(diff.call_path));
  std::size_t explained = 0;
  for (const DiffRow& row : diff.rows) {
    if (!row.inlining.empty() && explained++ < options.top) lines.push_back(inlining_line(row));
  }
  if (diff.time) lines.push_back(time_line(*diff.time));
  lines.insert(lines.end(), diff.row_notes.begin(), diff.row_notes.end());
  for (const std::string& note : diff.notes) {
    if (!said.contains(note)) lines.push_back(note);
  }
  document.add_lines(std::move(lines));
}

}  // namespace tallygrind::detail
