#pragma once

/// The keys by which the workload and its preloaded hooks speak to each other.
namespace tallygrind::google_benchmark {

// Symbols of the library.
inline constexpr const char* run_key = "run";
inline constexpr const char* run_without_filter_key = "run_without_filter";  // Before 1.6.1.
inline constexpr const char* main_key = "main";
inline constexpr const char* name_text_key = "name_text";
inline constexpr const char* new_reporter_key = "new_reporter";
inline constexpr const char* console_table_key = "console_table";
inline constexpr const char* register_manager_key = "register_manager";
inline constexpr const char* manager_key = "manager";
inline constexpr const char* describe_machine_key = "describe_machine";
inline constexpr const char* parse_time_key = "parse_time";
inline constexpr const char* version_key = "version";  // From 1.8.4.
inline constexpr const char* pause_key = "pause";
// Constructors of State. They take the iterations first, and from 1.8 after a name.
inline constexpr const char* any_state_key = "any_state";
inline constexpr const char* unnamed_state_key = "unnamed_state";
inline constexpr const char* named_state_key = "named_state";

/// What the shared library's name says, or "".
inline constexpr const char* file_version_key = "file_version";

// The variables of its flags. The choice has values for the last three, for timing.
inline constexpr const char* list_key = "list";
inline constexpr const char* filter_key = "filter";
inline constexpr const char* extra_key = "extra";  // Any that we turn off.
inline constexpr const char* warm_up_key = "warm_up";
inline constexpr const char* perf_counters_key = "perf_counters";
inline constexpr const char* report_format_key = "report_format";
inline constexpr const char* min_time_key = "min_time";
inline constexpr const char* repetitions_key = "repetitions";
inline constexpr const char* report_key = "report";

/// With -flto too little of the library is left to call, and all of `main` is the one round.
inline constexpr const char* starts_at_main_key = "starts_at_main";
/// A round is one call of RunSpecifiedBenchmarks. This says which has the case, from 0.
inline constexpr const char* round_key = "round";
/// The other rounds run, and are not only listed.
inline constexpr const char* runs_rounds_key = "runs_rounds";

// The choice. Of the cases that have this name in their round, it is the `twin_key`-th.
inline constexpr const char* name_key = "name";
inline constexpr const char* twin_key = "twin";
inline constexpr const char* twins_key = "twins";

// In a listing, `round_key` begins a round, and `filtered_key` says that a name was tried against
// the filter. Each case is a `family_key`, perhaps an `arguments_key`, and any `option_key`.
inline constexpr const char* filtered_key = "filtered";
inline constexpr const char* family_key = "family";
inline constexpr const char* arguments_key = "arguments";
inline constexpr const char* option_key = "option";

}  // namespace tallygrind::google_benchmark
