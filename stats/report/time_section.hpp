#pragma once

#include "stats/report/formats.hpp"

namespace tallygrind::detail {

/// The median and spread; for work on a GPU, of both clocks, with the card.
void add_time(Document& document, const Measurement& time, const Info& info);

inline double shown_time_ns(const Measurement& time, const ReportOptions& options) {
  return options.minimum ? time.min_ns() : time.median_ns();
}

/// A rate if there is a time, and otherwise what one byte or item costs. Empty if neither is
/// declared.
std::string throughput(const Benchmark& benchmark, const ReportOptions& options);

}  // namespace tallygrind::detail
