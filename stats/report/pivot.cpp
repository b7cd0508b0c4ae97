#include "stats/report/pivot.hpp"

#include <algorithm>
#include <tallygrind/error.hpp>
#include <utility>

#include "stats/counts/scopes.hpp"
#include "stats/profile/name_table.hpp"
#include "stats/report/family.hpp"
#include "stats/report/time_section.hpp"
#include "stats/report/wording.hpp"
#include "stats/result/json.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

struct Cell {
  std::string text{};
  /// What it is a figure of; empty if it is none.
  std::string figure{};
  /// Set if it competes for best and worst.
  std::optional<double> value{};
};

/// What a benchmark shows in the table of counts, and in that of times.
using Cells = std::array<Cell, 2>;

struct Sheet {
  NameTable rows;
  NameTable columns;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Cells> cells;
};

std::string count_heading(const Event& event, Scope scope) {
  return event.label + (words_for(scope).is_per_iteration ? " per iteration" : "");
}

Cells cells_of(const Benchmark& benchmark, const ReportOptions& options) {
  Cells cells;
  if (benchmark.status != Status::ok) cells.fill({std::string(status_name(benchmark.status))});
  if (const auto& counts = benchmark.counts) {
    const double value = counts->per_iteration(options.event);
    cells[0] = {amount(value), count_heading(counts->describe(options.event), counts->scope),
                value};
  }
  if (const auto& time = benchmark.time) {
    const double value = shown_time_ns(*time, options);
    cells[1] = {duration(value, time->significant_figures()),
                options.minimum ? "Minimum time" : "Median time", value};
  }
  return cells;
}

Cells cells_of(const BenchmarkDiff& diff, const ReportOptions& /*options*/) {
  Cells cells;
  cells.fill({std::string(to_string(diff.verdict))});
  if (!diff.events.empty()) {
    const Change& change = diff.events[0].denoised;
    cells[0] = {amount(change.after), count_heading(diff.events[0].description, diff.latest.scope)};
    if (change.delta != 0) {
      cells[0].text = trim(fmt::format("{} -> {} {}", amount(change.before), amount(change.after),
                                       relative_change(change)));
    }
    if (diff.verdict == Verdict::inconclusive) cells[0].text += " (inconclusive)";
  }
  if (const auto& time = diff.time) {
    cells[1] = {fmt::format("{} -> {} ({})", duration(time->median_ns.before, 3),
                            duration(time->median_ns.after, 3), time_verdict(*time)),
                "Median time"};
  }
  return cells;
}

/// Marks by words, not colour, so that they survive a log or a comment.
void mark_extremes(const std::vector<Cell*>& cells) {
  std::vector<double> values;
  for (const Cell* cell : cells) {
    if (cell->value) values.push_back(*cell->value);
  }
  if (values.empty()) return;
  const auto [best, worst] = std::ranges::minmax(values);
  for (Cell* cell : cells) {
    if (best != worst && cell->value == best) cell->text.insert(0, "(best) ");
    if (best != worst && cell->value == worst) cell->text.insert(0, "(worst) ");
  }
}

void add_table(Document& document, const std::string& title, const Sheet& sheet, std::size_t kind,
               const ReportOptions& options) {
  std::vector<std::vector<Cell>> grid(sheet.rows.size(), std::vector<Cell>(sheet.columns.size()));
  std::string figure;
  for (const auto& [place, cells] : sheet.cells) {
    grid[place.first][place.second] = cells.at(kind);
    if (figure.empty()) figure = cells.at(kind).figure;
  }
  if (figure.empty()) return;
  Table table{{{fmt::format("{} \\ {}", options.rows, options.columns), Table::Align::name}}};
  for (std::uint32_t column = 0; column < sheet.columns.size(); ++column) {
    table.columns.push_back({sheet.columns[column]});
  }
  std::vector<Cell*> rivals;
  for (std::vector<Cell>& row : grid) {
    for (Cell& cell : row) rivals.push_back(&cell);
    if (row.size() > 1 || &row == &grid.back()) mark_extremes(std::exchange(rivals, {}));
  }
  for (std::uint32_t row = 0; row < grid.size(); ++row) {
    table.rows.push_back({sheet.rows[row]});
    for (const Cell& cell : grid[row]) table.rows.back().push_back(cell.text);
  }
  document.blocks.emplace_back(
      Document::Heading{title.empty() ? figure : fmt::format("{}: {}", title, figure)});
  document.add_table(std::move(table));
}

template <typename Item>
std::vector<const Item*> add_sheets(Document& document, const std::vector<Item>& items,
                                    const ReportOptions& options) {
  NameTable titles;
  std::vector<Sheet> sheets;
  std::vector<const Item*> others;
  std::vector<std::string> known;
  for (const Item& item : items) {
    Parameters rest = parameters_of(item);
    for (const auto& [name, value] : rest) add_once(known, name);
    const std::optional<std::string> row = take_parameter(rest, options.rows);
    const std::optional<std::string> column = take_parameter(rest, options.columns);
    if (!row || !column) {
      others.push_back(&item);
      continue;
    }
    const std::uint32_t index = titles.intern(family_title(rest));
    Sheet& sheet = index < sheets.size() ? sheets[index] : sheets.emplace_back();
    const std::pair place{sheet.rows.intern(*row), sheet.columns.intern(*column)};
    if (!sheet.cells.emplace(place, cells_of(item, options)).second) others.push_back(&item);
  }
  if (sheets.empty() && !items.empty()) {
    throw UsageError(
        fmt::format("no benchmark has both the parameters \"{}\" and \"{}\". There are: {}.",
                    options.rows, options.columns, join(known, ", ")));
  }
  for (std::uint32_t i = 0; i < sheets.size(); ++i) {
    for (const std::size_t kind : {0U, 1U}) {
      add_table(document, titles[i], sheets[i], kind, options);
    }
  }
  return others;
}

}  // namespace

std::vector<const Benchmark*> add_pivot_tables(Document& document, const Result& result,
                                               const ReportOptions& options) {
  return add_sheets(document, result.benchmarks, options);
}

std::vector<const BenchmarkDiff*> add_pivot_tables(Document& document, const Comparison& comparison,
                                                   const ReportOptions& options) {
  return add_sheets(document, comparison.benchmarks, options);
}

}  // namespace tallygrind::detail
