#pragma once

#include <array>
#include <tallygrind/result.hpp>

#include "stats/io/input.hpp"

namespace tallygrind::detail {

inline constexpr int result_version = 1;

/// The compact form lists functions by name, and names callees in place of call and line costs.
enum class JsonForm : bool { full, compact };
std::string to_json(const Result& result, JsonForm form = JsonForm::full);
Result read_json(Input& input);

inline constexpr std::array<std::string_view, 23> warning_code_names{
    "other",          "incomplete",          "unstable",
    "optimised_away", "missing_symbols",     "unused_noise",
    "not_cached",     "library_overridden",  "unoptimised",
    "manual_time",    "cases_missed",        "child_processes",
    "busy_threads",   "refused_system_call", "noisy_time",
    "clock_overhead", "gpu_timing",          "runtime",
    "doubtful_input", "device_code",         "runs_differ",
    "interrupted",    "costly_first_call"};
static_assert(warning_code_names.size() ==
              static_cast<std::size_t>(WarningCode::costly_first_call) + 1);

std::string_view status_name(Status status);

}  // namespace tallygrind::detail
