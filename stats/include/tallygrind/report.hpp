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
  folded  ///< Stacks, for flame-graph tools.
};

struct ReportOptions {
  Format format = Format::text;
  /// How many functions to list; the rest are folded into one row.
  std::size_t top = 10;
  /// Columns that text should fit; 0 for no limit.
  std::size_t width = 0;
  /// Orders a result's functions by inclusive cost.
  bool inclusive = false;
  /// The event to list a result's functions by; empty for the first.
  std::string event{};
  /// For a result of several benchmarks, follows the table with each one in full.
  bool details = false;
  /// Parameters to pivot on, as PyTorch's `Compare` does. "name" is the part of a
  /// benchmark's name before its first slash.
  std::string rows{};
  std::string columns{};
  /// Tables of several benchmarks give the shortest time, not the median.
  bool minimum = false;
  /// For text, as escape codes.
  bool colour = false;
};

std::string report(const Result& result, const ReportOptions& options = {});
std::string report(const Comparison& comparison, const ReportOptions& options = {});
/// `html` and `folded` draw the profiles themselves, and so need the results that were compared.
std::string report(const Comparison& comparison, const Result& before, const Result& after,
                   const ReportOptions& options = {});

}  // namespace tallygrind
