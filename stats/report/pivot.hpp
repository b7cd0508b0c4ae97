#pragma once

#include <tallygrind/comparison.hpp>

#include "stats/report/formats.hpp"

namespace tallygrind::detail {

/// A table of `options.rows` by `options.columns` for each choice of the other parameters, for
/// counts and for time. Gives the benchmarks that lack either parameter.
std::vector<const Benchmark*> add_pivot_tables(Document& document, const Result& result,
                                               const ReportOptions& options);
/// Each cell has the old figure and the new.
std::vector<const BenchmarkDiff*> add_pivot_tables(Document& document, const Comparison& comparison,
                                                   const ReportOptions& options);

}  // namespace tallygrind::detail
