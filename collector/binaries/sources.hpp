#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace tallygrind::detail {

/// Nothing if the source was written after its program was built, and so may have changed.
std::optional<std::string> compiled_text(const std::filesystem::path& source,
                                         const std::filesystem::path& binary);

}  // namespace tallygrind::detail
