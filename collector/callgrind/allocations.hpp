#pragma once

#include <array>
#include <string>
#include <tallygrind/callgrind_stats.hpp>
#include <vector>

#include "collector/child/job.hpp"
#include "stats/profile/callgrind_reader.hpp"
#include "stats/profile/rewrite.hpp"

/// The run in which the watcher of allocations is preloaded, and what becomes of its marks.
namespace tallygrind::detail {

class Binaries;

/// In the order of `protocol::Figure`.
inline constexpr std::array memory_events{allocations_event, allocated_bytes_event,
                                          peak_bytes_event};

void scale_event(Profile& profile, std::string_view event, Cost factor);

/// Turns the marks in `file` into events. Throws if the watcher may have missed allocations.
void add_allocations(ProfileFile& file, const Job& job, Binaries& binaries);

/// `parts` are the dumps of a marked region. Leaves a peak only in those of its highest entry.
void keep_highest_peak(std::vector<ProfileFile>& parts);

}  // namespace tallygrind::detail
