#pragma once

#include <tallygrind/comparison.hpp>

#include "stats/io/json_text.hpp"

namespace tallygrind::detail {

/// A page also gets the lines around an edit.
enum class Surroundings : bool { left_out, included };

Json edit_json(const Edit& edit, Surroundings surroundings);
Json causes_json(const std::vector<Cause>& causes,
                 Surroundings surroundings = Surroundings::left_out);

}  // namespace tallygrind::detail
