#pragma once

#include <cstdint>
#include <string_view>

#include "collector/runtime/hooking/foreign_library.hpp"

/// Reads the few structures of Catch2 that we need. Each has been the same throughout 2.13, and
/// throughout 3. A listing meets all that a measurement will, so it is there that they are checked.
namespace tallygrind::catch2 {

extern const runtime::ForeignLibrary library;

bool is_version_2();

void require_known_version();
void require_known_test(const void* info);
void require_known_section_stats(const void* stats);
/// Takes the two members of the first Chronometer that a benchmark gets.
void require_known_chronometer(const void* meter, int iterations);

/// Of a TestCaseInfo or a SectionInfo.
std::string_view name_of(const void* info);
/// Reports each tag of a TestCaseInfo.
void note_tags(const void* info);
/// Of a SectionStats.
std::uint64_t failed_assertions(const void* stats);
/// From the arguments of benchmarkPreparing or benchmarkFailed.
std::string_view text_argument(const void* first, std::size_t second);

/// Makes Catch2's own meter show so long a time that it asks for no more iterations.
void show_long_time(void* meter);

/// For a text that has no NUL after it.
void note_text(const char* key, std::string_view text);

}  // namespace tallygrind::catch2
