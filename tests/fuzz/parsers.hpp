#pragma once

#include <string>
#include <string_view>

namespace tallygrind::test {

/// Reads `bytes` with the parser named ("profile", "annotate", "sass" or "result"). Whatever it
/// accepts is then reported in every format, gated against itself, and saved and read again. A
/// refusal is fine, and gives false; anything else that goes wrong throws `std::logic_error`.
bool exercise_parser(std::string_view parser, const std::string& bytes);

}  // namespace tallygrind::test
