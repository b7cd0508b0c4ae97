#pragma once

#include <fmt/format.h>

#include <tallygrind/error.hpp>

#include "stats/text/numbers.hpp"

namespace tallygrind::detail {

/// Throws `UsageError` unless `lowest` <= `value` <= `highest`.
inline void require_range(std::string_view name, double value, double lowest, double highest) {
  if (value >= lowest && value <= highest) return;
  throw UsageError(fmt::format("{} must be from {} to {}, not {}.", name, amount(lowest),
                               amount(highest), value));
}

}  // namespace tallygrind::detail
