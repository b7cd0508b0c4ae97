#pragma once

#include "stats/history/history.hpp"

namespace tallygrind::detail {

/// Takes the noise that `limits` name out of each point, and works out its `layout` unless they
/// judge that.
void see_as_the_gate_does(History& history, const GateConfig& limits,
                          const History::ReadProfiles& read);

}  // namespace tallygrind::detail
