#pragma once

#include <tallygrind/callgrind_stats.hpp>

namespace tallygrind::detail {

using Routine = CallgrindStats::Routine;
using Requests = CallgrindStats::Requests;

/// How much a group asks for, as a number that its cost should be about in proportion to.
double work_of(const Requests& group);

/// Null if there is none of that name and build.
const Routine* find_routine(const std::vector<Routine>& routines, const Routine& wanted);
const Requests* find_group(const Routine& routine, const Requests& wanted);

/// Takes out what the loop around no statement has asked for.
void subtract_requests(std::vector<Routine>& routines, const std::vector<Routine>& baseline);

/// Of the routine and all that it has called, as standard names.
std::set<std::string> functions_within(const Routine& routine, const Profile& profile);

/// The recorded routines of `stats`, but for those that `noise` has left out a part of.
std::vector<const Routine*> whole_routines(const CallgrindStats& stats,
                                           const std::vector<std::string>& noise);

}  // namespace tallygrind::detail
