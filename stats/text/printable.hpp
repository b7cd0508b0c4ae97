#pragma once

#include <string>
#include <string_view>

#include "stats/text/unicode.hpp"

namespace tallygrind::detail {

/// `text` on one line with control characters spelt out, so that it cannot steer a terminal.
std::string printable(std::string_view text);
/// The same, but line breaks and tabs stay.
std::string printable_lines(std::string_view text);
/// Lines in which a backslash disarms what a CI service would take for a command to itself.
std::string inert_in_logs(std::string_view text);
/// As `printable`, but keeps line breaks and puts `indent` before each line.
std::string indented(std::string_view text, std::string_view indent);
/// `start`, then `text` broken between words to fit `width` (0: no limit), then a line break.
/// Further lines begin with `indent` spaces.
std::string wrapped(std::string start, std::string_view text, std::size_t indent,
                    std::size_t width);
/// Cuts the middle out of `text` if it is wider than `width` columns.
std::string abbreviate(std::string_view text, std::size_t width);

}  // namespace tallygrind::detail
