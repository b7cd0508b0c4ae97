#pragma once

#include "stats/io/json_text.hpp"
#include "stats/report/document.hpp"

/// Data for a page's script.
namespace tallygrind::detail {

const char* tone_name(Tone tone);
Json blocks_json(const Document& document);
/// What the script reads with `embedded(id)`.
std::string data_element(std::string_view id, Json json);

}  // namespace tallygrind::detail
