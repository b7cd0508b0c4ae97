#pragma once

#include <tallygrind/result.hpp>

namespace tallygrind::detail {

/// The compact form of a result, to commit: sorted, standardised, and without source lines, call
/// costs, samples or anything else that differs between folders or machines. `keeps_time` says
/// which benchmarks that also have counts keep their per-process medians.
std::string to_baseline(const Result& result,
                        const std::function<bool(const Benchmark&)>& keeps_time = {});

}  // namespace tallygrind::detail
