#pragma once

/// The keys by which the workload and its preloaded hooks speak to each other.
namespace tallygrind::catch2 {

// Symbols of the framework: virtual tables, and functions by which to find a slot in them.
inline constexpr const char* benchmark_table_key = "benchmark_table";
inline constexpr const char* benchmark_call_key = "benchmark_call";
inline constexpr const char* placeholder_table_key = "placeholder_table";
inline constexpr const char* invoker_table_key = "invoker_table";
inline constexpr const char* abstract_invoker_table_key = "abstract_invoker_table";
inline constexpr const char* invoke_key = "invoke";
inline constexpr const char* version_key = "version";
inline constexpr const char* make_invoker_key = "make_invoker";
inline constexpr const char* console_table_key = "console_table";
inline constexpr const char* xml_table_key = "xml_table";
inline constexpr const char* test_starting_key = "test_starting";
inline constexpr const char* test_ended_key = "test_ended";
inline constexpr const char* section_starting_key = "section_starting";
inline constexpr const char* section_ended_key = "section_ended";
inline constexpr const char* assertion_ended_key = "assertion_ended";
inline constexpr const char* benchmark_preparing_key = "benchmark_preparing";
inline constexpr const char* benchmark_failed_key = "benchmark_failed";
/// Only version 2 has this, and its structures differ.
inline constexpr const char* test_groups_key = "test_groups";
inline constexpr const char* clock_estimate_key = "clock_estimate";
inline constexpr const char* config_table_key = "config_table";
/// Functions of that table, by what we make them give.
inline constexpr const char* zero_setting_key = "zero_setting";
inline constexpr const char* one_setting_key = "one_setting";

// Catch2 passes through a test case once for each leaf section and each generated value. A choice
// is a test case by its name and its place among those of that name, a pass, and a place in that.
inline constexpr const char* test_key = "test";
inline constexpr const char* twin_key = "twin";
inline constexpr const char* pass_key = "pass";
inline constexpr const char* place_key = "place";
// Where the hooks have a test case too, the loaded program walks through its passes once, and forks
// each case at the start of its pass. That will not do after the hooks have reported this:
inline constexpr const char* leftovers_key = "leftovers";

// What the hooks report, after a `test_key` and that test case's `protocol::tag_key`.
inline constexpr const char* section_key = "section";          // The outermost is the pass itself.
inline constexpr const char* section_end_key = "section_end";  // With its failed assertions.
inline constexpr const char* benchmark_key = "benchmark";
inline constexpr const char* reached_key = "reached";      // The address of a benchmark's table.
inline constexpr const char* assertion_key = "assertion";  // What Catch2 printed for it.
inline constexpr const char* thrown_key = "thrown";        // By the chosen benchmark.
inline constexpr const char* test_end_key = "test_end";
/// The wait status of a test case that ended its process.
inline constexpr const char* death_key = "death";

}  // namespace tallygrind::catch2
