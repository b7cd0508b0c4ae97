#pragma once

#include <string>
#include <string_view>

namespace tallygrind::detail {

/// What follows the last `marker` in its line.
std::string_view rest_of_line(std::string_view text, std::string_view marker);
/// `heading` and the end of `text`, on new lines; empty if there is no text.
std::string last_lines(std::string_view heading, std::string_view text, std::size_t most = 12);

}  // namespace tallygrind::detail
