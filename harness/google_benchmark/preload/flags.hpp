#pragma once

/// Sets the variables behind the library's flags. Those that this version lacks are ignored.
namespace tallygrind::google_benchmark {

void only_list();
/// Runs each case as briefly as it can be, with whatever else the program has chosen.
void run_briefly();
/// Runs each case twice, as briefly as it can be, and does nothing else.
void run_plainly();
/// `report` is the path of a JSON file, and must last.
void time_with(const char* seconds, int repetitions, const char* report);

/// The only name that the filter of `run_plainly` matches.
inline constexpr const char* matching_name = "=";

}  // namespace tallygrind::google_benchmark
