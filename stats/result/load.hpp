#pragma once

#include <tallygrind/result.hpp>

#include "stats/profile/callgrind_reader.hpp"

namespace tallygrind::detail {

/// The parts, threads or processes of one run, as one profile.
ProfileFile sum_profiles(std::vector<ProfileFile> parts);

/// As `load`, but several raw profiles are summed.
Result load_together(const std::vector<std::filesystem::path>& paths);

/// "valgrind-3.19.0" for the creator "callgrind-3.19.0" or "tally-3.19.0"; empty for other
/// producers.
std::string valgrind_version(std::string_view creator);

}  // namespace tallygrind::detail
