#pragma once

#include <tallygrind/result.hpp>

#include "stats/io/input.hpp"

namespace tallygrind::detail {

inline constexpr int result_version = 1;

/// The compact form lists functions by name, and names callees in place of call and line costs.
enum class JsonForm : bool { full, compact };
std::string to_json(const Result& result, JsonForm form = JsonForm::full);
Result read_json(Input& input);

std::string_view status_name(Status status);

}  // namespace tallygrind::detail
