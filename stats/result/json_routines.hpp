#pragma once

#include <tallygrind/callgrind_stats.hpp>

#include "stats/io/json_text.hpp"
#include "stats/io/json_value.hpp"

/// The member "routines" of a benchmark's counts; docs/formats.md describes it.
namespace tallygrind::detail {

Json routines_json(const std::vector<CallgrindStats::Routine>& routines);
std::vector<CallgrindStats::Routine> read_routines(const JsonValue& json);

}  // namespace tallygrind::detail
