#pragma once

#include "stats/history/history.hpp"

namespace tallygrind::detail {

/// Works out the `layout` of each point, unless `limits` judge that.
void set_layout_aside(History& history, const GateConfig& limits,
                      const History::ReadProfiles& read);

}  // namespace tallygrind::detail
