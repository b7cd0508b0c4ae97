#pragma once

#include <filesystem>
#include <tallygrind/error.hpp>
#include <vector>

#include "collector/callgrind/regions.hpp"

namespace tallygrind::detail {

/// Nothing if the source was written after its program was built, and so may have changed.
std::optional<std::string> compiled_text(const std::filesystem::path& source,
                                         const std::filesystem::path& binary);

class UnreadableDump : public Error {
 public:
  explicit UnreadableDump(const Error& cause) : Error(cause) {}
};

/// How often some dumps enter their region. A peak is that of the highest entry.
enum class Entries : char { one, one_in_each_dump };

/// The sum of `dumps`, joined with the binaries and sources while those are at hand, and without
/// the events that differ from run to run.
ProfileFile read_dumps(const Ended& ended, const std::vector<std::filesystem::path>& dumps,
                       Entries entries = Entries::one);

}  // namespace tallygrind::detail
