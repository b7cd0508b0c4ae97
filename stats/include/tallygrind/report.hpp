#pragma once

#include <tallygrind/comparison.hpp>

namespace tallygrind {

enum class Format : char {
  text,
  json,
  markdown,
  csv,
  junit,
  bencher,
  github_benchmark,
  baseline,  ///< For results only: the compact form to commit.
  html,
  folded,       ///< Stacks, for flame-graph tools.
  code_quality  ///< For comparisons only: the causes, as GitLab shows them on a diff.
};

struct ReportOptions {
  Format format = Format::text;
  /// How many functions to list; the rest are folded into one row.
  std::size_t top = 10;
  /// Columns that text should fit. With 0, tables fit 120 and sentences are not wrapped.
  std::size_t width = 0;
  /// Orders a result's functions by inclusive cost.
  bool inclusive = false;
  /// The event to list a result's functions by; empty for the first.
  std::string event{};
  /// Goes on with each benchmark in full, where there are several or a comparison has causes.
  bool details = false;
  /// Parameters to pivot on, as PyTorch's `Compare` does. "name" is the part of a
  /// benchmark's name before its first slash.
  std::string rows{};
  std::string columns{};
  /// Tables of several benchmarks give the shortest time, not the median.
  bool minimum = false;
  /// For text, as escape codes.
  bool colour = false;
  /// In Markdown, a cause links to this, followed by "/COMMIT/PATH#LLINE".
  std::string source_url{};
};

std::string report(const Result& result, const ReportOptions& options = {});
std::string report(const Comparison& comparison, const ReportOptions& options = {});
/// `html` and `folded` draw the profiles themselves, and so need the results that were compared.
std::string report(const Comparison& comparison, const Result& before, const Result& after,
                   const ReportOptions& options = {});

}  // namespace tallygrind
