#pragma once

#include <cstdint>
#include <string_view>

#include "harness/catch2/preload/meter.hpp"

/// What we do as Catch2 works through its test cases.
namespace tallygrind::catch2 {

void on_test_starting(const void* info);
void on_test_ended();
/// False if this test case is not to run.
bool on_pass_starting();
void on_section_starting(std::string_view name);
void on_section_ended(std::uint64_t failed_assertions);
void on_benchmark_named(std::string_view name);
void on_benchmark_failed(std::string_view message);
/// Catch2 calls a benchmark several times.
void on_benchmark_called(Body body, void* own_meter);
bool is_listing();
/// Whether the collector wants to hear of assertions now.
bool is_reporting();

}  // namespace tallygrind::catch2
