#pragma once

#include <tallygrind/result.hpp>

#include "stats/io/input.hpp"

namespace tallygrind::detail {

inline constexpr int result_version = 1;

std::string to_json(const Result& result);
Result read_json(Input& input);

std::string_view status_name(Status status);

}  // namespace tallygrind::detail
