#pragma once

#include <string>
#include <tallygrind/callgrind_stats.hpp>
#include <vector>

#include "collector/child/job.hpp"
#include "stats/profile/callgrind_reader.hpp"

/// The run in which the watcher of allocations is preloaded, and what becomes of its marks.
namespace tallygrind::detail {

class Binaries;

/// For Callgrind.
std::vector<std::string> watching_arguments();

/// Turns the marks in `file` into events. Throws if the watcher may have missed allocations.
void add_allocations(ProfileFile& file, const Job& job, Binaries& binaries);

/// `parts` are the dumps of a marked region. Leaves a peak only in those of its highest entry.
void keep_highest_peak(std::vector<ProfileFile>& parts);

/// Gives `counted` the events of memory, and nothing else, from the same case as it was `watched`.
void join_allocations(CallgrindStats& counted, CallgrindStats watched);

}  // namespace tallygrind::detail
