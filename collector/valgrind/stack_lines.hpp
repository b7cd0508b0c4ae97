#pragma once

#include <string>

namespace tallygrind::detail {

/// Our tool reads no source lines, so its stack traces say "f (in PATH)". This makes that
/// "f (FILE:LINE)", from where the same `text` says that each file is loaded.
std::string with_source_lines(std::string_view text);

}  // namespace tallygrind::detail
