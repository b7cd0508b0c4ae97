#include "collector/binaries/sources.hpp"

#include "stats/io/files.hpp"

namespace tallygrind::detail {

namespace fs = std::filesystem;

std::optional<std::string> compiled_text(const fs::path& source, const fs::path& binary) {
  std::error_code absent;
  const bool is_older = fs::is_regular_file(source, absent) &&
                        fs::last_write_time(source, absent) <= fs::last_write_time(binary, absent);
  return is_older ? std::optional(read_if_present(source)) : std::nullopt;
}

}  // namespace tallygrind::detail
