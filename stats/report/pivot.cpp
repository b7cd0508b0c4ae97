#include "stats/report/pivot.hpp"

#include <algorithm>
#include <tallygrind/error.hpp>
#include <utility>

#include "stats/counts/scopes.hpp"
#include "stats/profile/name_table.hpp"
#include "stats/report/time_section.hpp"
#include "stats/result/json.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

using Parameters = std::vector<std::pair<std::string, std::string>>;

struct Sheet {
  NameTable rows;
  NameTable columns;
  std::map<std::pair<std::uint32_t, std::uint32_t>, const Benchmark*> cells;
};

struct Cell {
  std::string text{};
  std::optional<double> value{};
};

/// Up to where its parameters begin. A fixture's or a section's name has slashes too.
std::string name_without_parameters(const Info& info) {
  if (info.parameters.empty()) return info.name;
  if (!info.named) return "snippet";  // Statements that differ may be the cells of one table.
  if (contains(info.name, ".py::"))
    return info.name.substr(0, info.name.find('[', info.name.find(".py::")));
  const auto& [name, value] = info.parameters[0];
  std::size_t end = std::string::npos;
  for (const std::string& start : {name + "=", name + ":", std::string()}) {
    end = std::min(end, info.name.find(fmt::format("/{}{}", start, value)));
  }
  return info.name.substr(0, end == std::string::npos ? info.name.find('/') : end);
}

Parameters parameters_of(const Benchmark& benchmark) {
  Parameters all = benchmark.info.parameters;
  if (std::ranges::count(all, "name", &Parameters::value_type::first) == 0) {
    all.emplace(all.begin(), "name", name_without_parameters(benchmark.info));
  }
  return all;
}

std::optional<std::string> take(Parameters& parameters, const std::string& name) {
  const auto found = std::ranges::find(parameters, name, &Parameters::value_type::first);
  if (found == parameters.end()) return std::nullopt;
  std::string value = found->second;
  parameters.erase(found);
  return value;
}

Cell cell_of(const Benchmark& benchmark, bool is_time, const ReportOptions& options) {
  if (benchmark.status != Status::ok) return {std::string(status_name(benchmark.status))};
  if (is_time && benchmark.time) {
    const double time = shown_time_ns(*benchmark.time, options);
    return {duration(time, benchmark.time->significant_figures()), time};
  }
  if (is_time || !benchmark.counts) return {};
  const double value = benchmark.counts->per_iteration(options.event);
  return {amount(value), value};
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

/// Without rows if no cell has a figure of this kind.
Table table_of(const Sheet& sheet, bool is_time, const ReportOptions& options) {
  std::vector<std::vector<Cell>> grid(sheet.rows.size(), std::vector<Cell>(sheet.columns.size()));
  bool has_figures = false;
  for (const auto& [place, benchmark] : sheet.cells) {
    const Cell& cell = grid[place.first][place.second] = cell_of(*benchmark, is_time, options);
    has_figures = has_figures || cell.value;
  }
  Table table{{{fmt::format("{} \\ {}", options.rows, options.columns), Table::Align::name}}};
  for (std::uint32_t column = 0; column < sheet.columns.size(); ++column) {
    table.columns.push_back({sheet.columns[column]});
  }
  std::vector<Cell*> rivals;
  for (std::vector<Cell>& row : grid) {
    for (Cell& cell : row) rivals.push_back(&cell);
    if (row.size() > 1 || &row == &grid.back()) mark_extremes(std::exchange(rivals, {}));
  }
  for (std::uint32_t row = 0; row < grid.size() && has_figures; ++row) {
    table.rows.push_back({sheet.rows[row]});
    for (const Cell& cell : grid[row]) table.rows.back().push_back(cell.text);
  }
  return table;
}

void add_sheet(Document& document, const std::string& title, const Sheet& sheet,
               const ReportOptions& options) {
  for (const bool is_time : {false, true}) {
    Table table = table_of(sheet, is_time, options);
    if (table.rows.empty()) continue;
    std::string figure = fmt::format("{} time", options.minimum ? "Minimum" : "Median");
    for (const auto& [place, benchmark] : sheet.cells) {
      if (is_time || !benchmark->counts) continue;
      figure = benchmark->counts->describe(options.event).label +
               (words_for(benchmark->counts->scope).is_per_iteration ? " per iteration" : "");
    }
    document.blocks.emplace_back(
        Document::Heading{title.empty() ? figure : fmt::format("{}: {}", title, figure)});
    document.add_table(std::move(table));
  }
}

}  // namespace

std::vector<const Benchmark*> add_pivot_tables(Document& document, const Result& result,
                                               const ReportOptions& options) {
  NameTable titles;
  std::vector<Sheet> sheets;
  std::vector<const Benchmark*> others;
  std::vector<std::string> known;
  for (const Benchmark& benchmark : result.benchmarks) {
    Parameters rest = parameters_of(benchmark);
    for (const auto& [name, value] : rest) add_once(known, name);
    const std::optional<std::string> row = take(rest, options.rows);
    const std::optional<std::string> column = take(rest, options.columns);
    if (!row || !column) {
      others.push_back(&benchmark);
      continue;
    }
    std::vector<std::string> title;
    for (const auto& [name, value] : rest) {
      title.push_back(name == "name" ? value : fmt::format("{}={}", name, value));
    }
    const std::uint32_t index = titles.intern(join(title, "/"));
    Sheet& sheet = index < sheets.size() ? sheets[index] : sheets.emplace_back();
    if (!sheet.cells
             .emplace(std::pair(sheet.rows.intern(*row), sheet.columns.intern(*column)), &benchmark)
             .second) {
      others.push_back(&benchmark);
    }
  }
  if (sheets.empty() && !result.benchmarks.empty()) {
    throw UsageError(
        fmt::format("no benchmark has both the parameters \"{}\" and \"{}\". There are: {}.",
                    options.rows, options.columns, join(known, ", ")));
  }
  for (std::uint32_t i = 0; i < sheets.size(); ++i) {
    add_sheet(document, titles[i], sheets[i], options);
  }
  return others;
}

}  // namespace tallygrind::detail
