#pragma once

#include "stats/history/history.hpp"

namespace tallygrind::detail {

/// What `latest` is held to: each benchmark as it first was in `history`, or at the commit that
/// `restart_of` gives for its name. One that was dropped before the last commit is left out.
Result reference_for(const Result& latest, const History& history,
                     const std::function<std::size_t(const std::string&)>& restart_of,
                     const History::ReadProfiles& read);

/// Counts from two toolchains say nothing about the code, whether they rose or not.
void doubt_other_toolchains(Comparison& comparison, const Result& before, const Result& after,
                            const GateConfig& config);

}  // namespace tallygrind::detail
