#pragma once

#include <tallygrind/comparison.hpp>

namespace tallygrind::detail {

/// The Mann-Whitney test on per-process medians, with the Hodges-Lehmann estimate of their ratio
/// and its interval.
TimeChange compare_times(const Measurement& before, const Measurement& after);

}  // namespace tallygrind::detail
