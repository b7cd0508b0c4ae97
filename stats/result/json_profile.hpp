#pragma once

#include <tallygrind/profile.hpp>

#include "stats/io/json_value.hpp"

namespace tallygrind::detail {

Cost read_cost(const JsonValue& value);

/// The profile in a result's "counts" or "baseline_profile", with every index checked.
Profile read_json_profile(const JsonValue& json);

}  // namespace tallygrind::detail
