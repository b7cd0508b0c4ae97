#pragma once

#include <tallygrind/result.hpp>

namespace tallygrind {

enum class Format : char { text, json };

struct ReportOptions {
  Format format = Format::text;
  /// How many functions to list; the rest are folded into one row.
  std::size_t top = 10;
  /// Columns that text should fit; 0 for no limit.
  std::size_t width = 0;
  /// Orders functions by inclusive cost.
  bool inclusive = false;
  /// The event to list functions by; empty for the first.
  std::string event{};
};

std::string report(const Result& result, const ReportOptions& options = {});

}  // namespace tallygrind
