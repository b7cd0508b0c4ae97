#include "stats/report/side_by_side.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tallygrind/error.hpp>

#include "stats/compare/pairs.hpp"
#include "stats/io/json_text.hpp"
#include "stats/profile/name_table.hpp"
#include "stats/report/formats.hpp"
#include "stats/report/time_section.hpp"
#include "stats/report/wording.hpp"
#include "stats/text/printable.hpp"

namespace tallygrind::detail {
namespace {

/// Counts or times, by benchmark and then by result.
struct Matrix {
  struct Cell {
    std::optional<double> value{};
    /// Why there is none.
    std::string status = "absent";
    bool is_unstable = false;
  };
  /// An event, or "time_ns".
  std::string figure{};
  std::string title{};
  NameTable names{};
  std::vector<std::vector<Cell>> rows{};

  bool is_time() const { return figure == "time_ns"; }

  static bool is_whole(const std::vector<Cell>& row) {
    return std::ranges::all_of(row, [](const Cell& cell) { return cell.value > 0; });
  }

  /// Of the ratios to the first column, over the rows that are whole, so that columns compare.
  std::optional<double> mean(std::size_t column) const {
    double sum = 0;
    double count = 0;
    for (const std::vector<Cell>& row : rows) {
      if (!is_whole(row)) continue;
      sum += std::log(row[column].value.value_or(1) / row[0].value.value_or(1));
      ++count;
    }
    return count == 0 ? std::nullopt : std::optional(std::exp(sum / count));
  }
};

Matrix::Cell cell_in(const Matrix& matrix, const Benchmark& benchmark,
                     const ReportOptions& options) {
  if (benchmark.status != Status::ok) return {{}, std::string(status_name(benchmark.status))};
  if (matrix.is_time()) {
    if (!benchmark.time) return {{}, "not timed"};
    return {shown_time_ns(*benchmark.time, options)};
  }
  const auto& counts = benchmark.counts;
  if (!counts || !counts->profile.find_event(matrix.figure)) return {{}, "not counted"};
  if (!counts->complete) return {{}, "incomplete"};
  return {.value = counts->per_iteration(matrix.figure), .is_unstable = !counts->stable()};
}

void fill_matrix(Matrix& matrix, const std::vector<LabelledResult>& columns,
                 const ReportOptions& options) {
  const bool are_lone = std::ranges::all_of(columns, [](const LabelledResult& column) {
    return column.result.benchmarks.size() == 1 && !column.result.benchmarks[0].info.named;
  });
  for (std::size_t i = 0; i < columns.size(); ++i) {
    for (const Benchmark& benchmark : columns[i].result.benchmarks) {
      const std::uint32_t row = are_lone && i != 0 ? 0 : matrix.names.intern(benchmark.info.name);
      if (row == matrix.rows.size()) matrix.rows.emplace_back(columns.size());
      matrix.rows[row][i] = cell_in(matrix, benchmark, options);
    }
  }
}

std::vector<Matrix> matrices_of(const std::vector<LabelledResult>& columns,
                                const ReportOptions& options) {
  const CallgrindStats* counted = nullptr;
  bool is_timed = false;
  for (const auto& [label, result] : columns) {
    for (const Benchmark& benchmark : result.benchmarks) {
      is_timed = is_timed || benchmark.time;
      if (!benchmark.counts) continue;
      if (counted == nullptr) counted = &*benchmark.counts;
      const std::string mismatch = scope_mismatch({counted, &*benchmark.counts});
      if (&result != &columns[0].result && result.benchmarks.size() == 1 && !mismatch.empty()) {
        throw Error(
            fmt::format("{} cannot stand beside {}. {}", label, columns[0].label, mismatch));
      }
    }
  }
  std::vector<Matrix> matrices;
  if (counted != nullptr) {
    const Event event =
        counted->describe(options.event.empty() ? counted->main_event() : options.event);
    matrices.push_back({event.name, event.label + " per iteration"});
  }
  if (is_timed) matrices.push_back({"time_ns", options.minimum ? "Minimum time" : "Median time"});
  if (matrices.empty()) throw Error("none of the results has any figures.");
  for (Matrix& matrix : matrices) fill_matrix(matrix, columns, options);
  return matrices;
}

std::string ratio_text(double ratio) { return fmt::format("{:.3f}x", ratio); }

std::string shown_cell(const Matrix& matrix, const std::vector<Matrix::Cell>& row, std::size_t i) {
  const auto& [value, status, is_unstable] = row[i];
  if (!value) return status;
  std::string text = matrix.is_time() ? duration(*value, 3) : amount(*value);
  if (const double first = row[0].value.value_or(0); i != 0 && first > 0) {
    text += fmt::format(" ({})", ratio_text(*value / first));
  }
  return is_unstable ? "unstable: " + text : text;
}

Document matrices_document(const std::vector<Matrix>& matrices,
                           const std::vector<LabelledResult>& columns) {
  Document document;
  for (const Matrix& matrix : matrices) {
    Table table{{{"Benchmark", Table::Align::name}}};
    std::vector<std::string> means{"Geometric mean"};
    for (std::size_t i = 0; i < columns.size(); ++i) {
      table.columns.push_back({columns[i].label});
      const std::optional<double> mean = matrix.mean(i);
      means.push_back(mean ? ratio_text(*mean) : "none");
    }
    for (std::uint32_t row = 0; row < matrix.rows.size(); ++row) {
      table.rows.push_back({matrix.names[row]});
      for (std::size_t i = 0; i < columns.size(); ++i) {
        table.rows.back().push_back(shown_cell(matrix, matrix.rows[row], i));
      }
    }
    table.rows.push_back(std::move(means));
    document.blocks.emplace_back(Document::Title{matrix.title});
    document.add_table(std::move(table));
    const auto whole = std::ranges::count_if(matrix.rows, Matrix::is_whole);
    if (whole == std::ssize(matrix.rows)) continue;
    document.add_lines(
        {fmt::format("The mean is over the {} with a figure above 0 in every column.",
                     count_of(whole, "benchmark"))});
  }
  return document;
}

std::string matrices_csv(const std::vector<Matrix>& matrices,
                         const std::vector<LabelledResult>& columns) {
  const auto cell = [](std::optional<double> value) {
    return "," + (value ? fmt::to_string(*value) : "");
  };
  std::string csv = "name,figure";
  for (const LabelledResult& column : columns) csv += "," + csv_cell(column.label);
  for (const Matrix& matrix : matrices) {
    for (std::uint32_t row = 0; row < matrix.rows.size(); ++row) {
      csv += fmt::format("\n{},{}", csv_cell(matrix.names[row]), csv_cell(matrix.figure));
      for (const Matrix::Cell& known : matrix.rows[row]) csv += cell(known.value);
    }
    csv += "\n(geometric mean of ratios)," + csv_cell(matrix.figure);
    for (std::size_t i = 0; i < columns.size(); ++i) csv += cell(matrix.mean(i));
  }
  return inert_in_logs(csv + "\n");
}

std::string matrices_json(const std::vector<Matrix>& matrices,
                          const std::vector<LabelledResult>& columns) {
  const auto cell = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
  Json top{{"format", "tallygrind-table"}, {"version", 1}};
  for (const LabelledResult& column : columns) top["columns"].push_back(column.label);
  for (const Matrix& matrix : matrices) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      top["geometric_mean"][matrix.figure].push_back(cell(matrix.mean(i)));
    }
  }
  return json_text(std::move(top), matrices[0].rows.size(), [&](std::size_t row) {
    Json json{{"name", matrices[0].names[static_cast<std::uint32_t>(row)]}};
    for (const Matrix& matrix : matrices) {
      for (const Matrix::Cell& known : matrix.rows[row]) {
        json[matrix.figure].push_back(cell(known.value));
      }
    }
    return json;
  });
}

}  // namespace

std::string side_by_side(const std::vector<LabelledResult>& columns, const ReportOptions& options) {
  const std::vector<Matrix> matrices = matrices_of(columns, options);
  if (options.format == Format::json) return matrices_json(matrices, columns);
  if (options.format == Format::csv) return matrices_csv(matrices, columns);
  const Document document = matrices_document(matrices, columns);
  if (options.format == Format::html) return html_page(document, {}, {}, {}, options);
  if (options.format == Format::markdown) return document.to_markdown();
  return document.to_text({options.width, options.colour});
}

}  // namespace tallygrind::detail
