#pragma once

#include "collector/callgrind/regions.hpp"

namespace tallygrind::detail {

struct WholeCommand {
  std::filesystem::path input = "/dev/null";
  int expected_status = 0;
  /// Counts only between the markers of <tallygrind/markers.h>.
  bool regions = false;
  /// The bytes of the program that stands in for Valgrind's launcher.
  std::string_view launcher{};
};

/// The name that <tallygrind/markers.h> puts into a program, and reads from its environment.
inline constexpr const char* regions_variable = "TALLYGRIND_COUNT_REGIONS";

/// Counts any program from start to end, with its threads and its children.
CallgrindStats count_command(const Launch& launch, const CallgrindOptions& options,
                             const WholeCommand& command);

}  // namespace tallygrind::detail
