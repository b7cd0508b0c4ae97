#pragma once

#include <string>
#include <string_view>

namespace tallygrind::detail {

/// Of UTF-8 text.
std::size_t characters(std::string_view text);
/// The size of `text` if it has no more than `index` characters.
std::size_t offset_of_character(std::string_view text, std::size_t index);

/// `text` on one line with control characters spelt out, so that it cannot steer a terminal.
std::string printable(std::string_view text);
/// As `printable`, but keeps line breaks and puts `indent` before each line.
std::string indented(std::string_view text, std::string_view indent);
/// `start`, then `text` broken between words to fit `width` (0: no limit), then a line break.
/// Further lines begin with `indent` spaces.
std::string wrapped(std::string start, std::string_view text, std::size_t indent,
                    std::size_t width);
/// Cuts the middle out of `text` if it is wider than `width` characters.
std::string abbreviate(std::string_view text, std::size_t width);

}  // namespace tallygrind::detail
